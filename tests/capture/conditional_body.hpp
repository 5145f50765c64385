#pragma once

#include <cuda_runtime_api.h>

#include <vector>

#include "fixtures/cuda/check.hpp"
#include "fixtures/cuda/compat.hpp"
#include "tests/capture/capturing.hpp"

#if CUCONFORM_TOOLKIT_HAS(12, 4)
namespace cuconform {

// Appends an IF node with a fixed condition to the stream's capture, and returns its empty body.
inline cudaGraph_t capture_if_node(cudaStream_t stream, bool taken) {
  const CaptureState state = capture_state(stream);
  const std::vector before(state.frontier.begin(), state.frontier.end());
  cudaGraphNodeParams params{cudaGraphNodeTypeConditional};
  CUDA_CHECK(cudaGraphConditionalHandleCreate(&params.conditional.handle, state.graph,
                                              taken ? 1 : 0, cudaGraphCondAssignDefault));
  params.conditional.type = cudaGraphCondTypeIf;
  params.conditional.size = 1;
  cudaGraphNode_t node{};
  CUDA_CHECK(compat::graph_add_node(&node, state.graph, before.data(), before.size(), &params));
  CUDA_CHECK(compat::stream_update_capture_dependencies(stream, &node, 1,
                                                        cudaStreamSetCaptureDependencies));
  return params.conditional.phGraph_out[0];
}

}  // namespace cuconform
#endif
