#include <algorithm>

#include "fixtures/gtest/gpu_test.hpp"
#include "tests/copies/exact_bytes.hpp"

namespace cuconform {
namespace {

using Array = Owner<cudaArray_t, cudaFreeArray>;

constexpr cudaExtent array_extent{19, 8, 5};

Array new_word_array() {
  const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindUnsigned};
  cudaArray_t array{};
  CUDA_CHECK(cudaMalloc3DArray(&array, &format, array_extent));
  return Array(array);
}

std::size_t volume(const cudaExtent& extent) { return extent.width * extent.height * extent.depth; }

cudaPitchedPtr packed(const PinnedBuffer<>& buffer, const cudaExtent& extent) {
  return {buffer.data(), extent.width * sizeof(std::uint32_t), extent.width, extent.height};
}

cudaMemcpy3DParms into_array(const Array& array, cudaPos corner, const PinnedBuffer<>& source,
                             cudaExtent extent) {
  return {.srcPtr = packed(source, extent),
          .dstArray = array.get(),
          .dstPos = corner,
          .extent = extent,
          .kind = cudaMemcpyHostToDevice};
}

cudaMemcpy3DParms out_of_array(const Array& array, cudaPos corner, const PinnedBuffer<>& target,
                               cudaExtent extent) {
  return {.srcArray = array.get(),
          .srcPos = corner,
          .dstPtr = packed(target, extent),
          .extent = extent,
          .kind = cudaMemcpyDeviceToHost};
}

CONFORMANCE_TEST(
    PitchedCopy, RowsSparePadding,
    .promise = "A 2D copy between unequal pitches moves the rectangle and nothing else",
    .source = "cudaMemcpy2DAsync") {
  expect_exact_copies(Eager{copy_2d}, rectangles(), plain_directions());
}

CONFORMANCE_TEST(PitchedCopy, BoxHonoursPositions,
                 .promise = "A 3D copy moves just its extent, from and to the given positions",
                 .source = "cudaMemcpy3DAsync") {
  expect_exact_copies(Eager{copy_3d}, boxes(), plain_directions());
}

CONFORMANCE_TEST(PitchedCopy, ArrayRoundTrips,
                 .promise =
                     "A box survives a trip through a CUDA array, with its extent and position "
                     "counted in elements",
                 .source = "cudaMemcpy3DAsync") {
  constexpr cudaExtent box{7, 3, 2};
  constexpr cudaPos corner{5, 4, 1};
  const Array array = new_word_array();
  const PinnedBuffer background(pattern(volume(array_extent), 1));
  const PinnedBuffer sent(pattern(volume(box), 2));
  const PinnedBuffer<> returned(sent.size());
  const PinnedBuffer<> whole(background.size());
  const Stream stream;
  for (const cudaMemcpy3DParms& copy :
       {into_array(array, {}, background, array_extent), into_array(array, corner, sent, box),
        out_of_array(array, corner, returned, box), out_of_array(array, {}, whole, array_extent)}) {
    CUDA_CHECK(cudaMemcpy3DAsync(&copy, stream.get()));
  }
  stream.synchronize();
  EXPECT_SAME_ELEMENTS(returned, sent);

  std::vector expected(background.begin(), background.end());
  const BoxLayout place{array_extent.width, array_extent.height, corner};
  for (std::size_t row = 0; row < box.height * box.depth; ++row) {
    std::copy_n(&sent[row * box.width], box.width,
                &expected[place.offset(row % box.height, row / box.height)]);
  }
  EXPECT_SAME_ELEMENTS(whole, expected);
}

CONFORMANCE_TEST(
    PitchedCopy, BadGeometryIsRefused,
    .promise =
        "A row wider than its pitch is refused, as is a source that is both an array and a pointer",
    .source = "cudaMemcpy2DAsync, cudaMemcpy3DAsync") {
  constexpr std::size_t width = 64;
  constexpr std::size_t height = 4;
  const PinnedBuffer source(pattern<std::uint8_t>(width * height));
  const DeviceBuffer<std::uint8_t> target(source.size());
  const Array array = new_word_array();
  const PinnedBuffer<> host(volume(array_extent));
  const Stream stream;
  const auto copy_rows = [&](std::size_t target_pitch, std::size_t source_pitch) {
    return CUDA_CALL(cudaMemcpy2DAsync(target.data(), target_pitch, source.data(), source_pitch,
                                       width, height, cudaMemcpyHostToDevice, stream.get()));
  };
  EXPECT_STATUS(copy_rows(width - 1, width), cudaErrorInvalidPitchValue);
  EXPECT_STATUS(copy_rows(width, width - 1), cudaErrorInvalidPitchValue);
  stream.synchronize();
  EXPECT_ALL_EQUAL(target.read(), poison_byte);
  EXPECT_STATUS(copy_rows(width, width), cudaSuccess);
  stream.synchronize();
  EXPECT_SAME_ELEMENTS(target.read(), source);

  cudaMemcpy3DParms copy = out_of_array(array, {}, host, array_extent);
  EXPECT_STATUS(cudaMemcpy3DAsync(&copy, stream.get()), cudaSuccess);
  copy.srcPtr = {target.data(), width, width, height};
  EXPECT_FAILS(cudaMemcpy3DAsync(&copy, stream.get()));
}

}  // namespace
}  // namespace cuconform
