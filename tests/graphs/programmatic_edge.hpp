#pragma once

#include "fixtures/cuda/check.hpp"
#include "fixtures/cuda/compat.hpp"

#if CUCONFORM_TOOLKIT_HAS(12, 4)
namespace cuconform {

// The kernel `to` may start once the kernel `from` has triggered.
inline void add_programmatic_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
  const cudaGraphEdgeData data{.from_port = cudaGraphKernelNodePortProgrammatic,
                               .type = cudaGraphDependencyTypeProgrammatic};
  CUDA_CHECK(compat::graph_add_annotated_dependencies(graph, &from, &to, &data, 1));
}

}  // namespace cuconform
#endif
