// The kernels of modelled graphs. A block has a thread for each word of a cell.
#pragma once

#include <cstdint>

#include "kernels/kernel.hpp"
#include "kernels/math/cell_math.hpp"

namespace cuconform::kernels {

// (mix, slow): one block. A slow one dawdles first, so that it both reads and writes late.
extern const Kernel<Mix, bool> mix_cells;

// (cells, digests): a block for each cell. Dawdles, then applies digest_word to every word.
extern const Kernel<Cells, std::uint32_t*> digest_cells;

}  // namespace cuconform::kernels
