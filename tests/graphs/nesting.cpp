#include "tests/graphs/nesting.hpp"

#include "fixtures/cuda/compat.hpp"

namespace cuconform {

Nest add_child_nest(cudaGraph_t graph, const Nodes& after) {
  cudaGraphNode_t node = add_child(graph, after, Graph());
  return {node, {graph_inside(node)}};
}

#if CUCONFORM_TOOLKIT_HAS(12, 4)
cudaGraphConditionalHandle new_condition(cudaGraph_t graph, std::optional<unsigned> value) {
  cudaGraphConditionalHandle handle{};
  const unsigned flags = value ? unsigned{cudaGraphCondAssignDefault} : 0;
  CUDA_CHECK(cudaGraphConditionalHandleCreate(&handle, graph, value.value_or(0), flags));
  return handle;
}

Nest add_conditional(cudaGraph_t graph, const Nodes& after, cudaGraphConditionalHandle handle,
                     cudaGraphConditionalNodeType type, unsigned bodies) {
  cudaGraphNodeParams params{.type = cudaGraphNodeTypeConditional};
  params.conditional.handle = handle;
  params.conditional.type = type;
  params.conditional.size = bodies;
  cudaGraphNode_t node{};
  CUDA_CHECK(compat::graph_add_node(&node, graph, after.data(), after.size(), &params));
  const cudaGraph_t* first = params.conditional.phGraph_out;
  return {node, std::vector<cudaGraph_t>(first, first + bodies)};
}
#endif

}  // namespace cuconform
