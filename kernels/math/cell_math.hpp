// The arithmetic that the cell kernels share with their host model.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define CUCONFORM_HOST_DEVICE __host__ __device__
#else
#define CUCONFORM_HOST_DEVICE
#endif

namespace cuconform::kernels {

// Memory is 64 cells, so that a set of them is one word. The first half is on the device, the rest
// in pinned host memory.
constexpr int cell_count = 64;
constexpr int device_cells = 32;
constexpr int cell_words = 128;
using CellSet = std::uint64_t;

// One-to-one in each argument, so a wrong word never heals.
CUCONFORM_HOST_DEVICE constexpr std::uint32_t mixed(std::uint32_t state, std::uint32_t input) {
  const std::uint32_t sum = state * 0x2C1B3C6DU + input;
  return (sum ^ (sum >> 15)) * 0x297A2D39U;
}

struct Cells {
  std::uint32_t* device;
  std::uint32_t* pinned;

  CUCONFORM_HOST_DEVICE std::uint32_t* operator[](int cell) const {
    return cell < device_cells ? device + cell * std::ptrdiff_t{cell_words}
                               : pinned + (cell - device_cells) * std::ptrdiff_t{cell_words};
  }
};

// Stirs a value and the source cells into the target cell.
struct Mix {
  Cells cells;
  int target;
  CellSet sources;
  std::uint32_t value;

  CUCONFORM_HOST_DEVICE void apply_to_word(int word) const {
    std::uint32_t state = mixed(cells[target][word], value);
    for (int cell = 0; cell < cell_count && sources >> cell != 0; ++cell) {
      if ((sources >> cell & 1) != 0) {
        state = mixed(state, cells[cell][word]);
      }
    }
    cells[target][word] = state;
  }
};

// Notes a word in its digest, which nothing else writes, and gives it a new value.
CUCONFORM_HOST_DEVICE inline void digest_word(std::uint32_t& word, std::uint32_t& digest) {
  digest = mixed(digest, word);
  word = digest;
}

}  // namespace cuconform::kernels
