#include "tests/graphs/update_bench.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "fixtures/gtest/matchers.hpp"
#include "tests/graphs/launch_report.hpp"

namespace cuconform {
namespace {

constexpr std::size_t slot_words = 2048;
constexpr std::size_t all_words = Work::slots * slot_words;
constexpr std::size_t slot_bytes = slot_words * sizeof(std::uint32_t);
constexpr std::size_t fill_pitch = 1024;
constexpr std::uint32_t device_seed = 1;
constexpr std::uint32_t host_seed = 2;

template <int Amount>
void add_amount(void* sum) {
  *static_cast<int*>(sum) += Amount;
}

void set_attributes(cudaGraphNode_t kernel, const Work& work) {
  if (work.cluster) {
    cudaLaunchAttributeValue value{};
    value.clusterDim = {work.cluster->x, work.cluster->y, work.cluster->z};
    CUDA_CHECK(
        cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributeClusterDimension, &value));
  }
  if (work.priority) {
    cudaLaunchAttributeValue value{};
    value.priority = *work.priority;
    CUDA_CHECK(cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributePriority, &value));
  }
  if (work.cooperative) {
    cudaLaunchAttributeValue value{};
    value.cooperative = 1;
    CUDA_CHECK(cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributeCooperative, &value));
  }
}

// What the bench's memory should hold.
struct Expected {
  void apply(const Work& work) {
    if (work.disabled != Part::kernel) {
      reports.at(work.report_slot) = describe(report_of(
          work.shape, work.argument, work.twin_kernel ? 2 : 1, work.cluster.value_or(dim3{})));
    }
    if (work.disabled != Part::copy) {
      const std::vector<std::uint32_t> source =
          pattern(all_words, work.copy_from_host ? host_seed : device_seed);
      std::copy_n(&source[work.copy_source * slot_words], work.copy_words,
                  &copied[work.copy_target * slot_words]);
    }
    if (work.disabled != Part::fill) {
      for (std::size_t i = 0; i < work.fill_height * work.fill_width; ++i) {
        const std::size_t offset =
            i / work.fill_width * fill_pitch + i % work.fill_width * work.fill_element;
        std::memcpy(&filled[work.fill_slot * slot_bytes + offset], &work.fill_value,
                    work.fill_element);
      }
    }
    if (work.has_host_node) {
      callbacks.at(work.callback_slot) += work.twin_callback ? 100 : 1;
    }
  }

  std::vector<std::string> reports{Work::slots, "did not run"};
  std::vector<std::uint32_t> copied = std::vector<std::uint32_t>(all_words, poison_word);
  std::vector<std::uint8_t> filled =
      std::vector<std::uint8_t>(Work::slots * slot_bytes, poison_byte);
  std::array<int, Work::slots> callbacks{};
};

}  // namespace

Work Work::in_slot(std::uint32_t slot) {
  return {.argument = 7 + slot,
          .report_slot = slot,
          .copy_source = slot,
          .copy_target = slot,
          .fill_slot = slot,
          .fill_value = 0x11 + slot,
          .callback_slot = slot};
}

UpdateBench::UpdateBench()
    : reports_(Work::slots),
      device_source_(pattern(all_words, device_seed)),
      host_source_(pattern(all_words, host_seed)),
      copied_(all_words),
      filled_(Work::slots * slot_bytes) {}

KernelCall<kernels::LaunchReport*, std::uint32_t> UpdateBench::kernel_call(const Work& work) const {
  return {work.twin_kernel ? kernels::report_launch_twin : kernels::report_launch, work.shape,
          reports_.data() + work.report_slot, work.argument};
}

std::uint32_t* UpdateBench::copy_target(const Work& work) const {
  return copied_.data() + work.copy_target * slot_words;
}

const std::uint32_t* UpdateBench::copy_source(const Work& work) const {
  return (work.copy_from_host ? host_source_.data() : device_source_.data()) +
         work.copy_source * slot_words;
}

cudaMemsetParams UpdateBench::fill_params(const Work& work) const {
  return {filled_.data() + work.fill_slot * slot_bytes,
          fill_pitch,
          work.fill_value,
          work.fill_element,
          work.fill_width,
          work.fill_height};
}

cudaHostNodeParams UpdateBench::host_params(const Work& work) {
  return {work.twin_callback ? add_amount<100> : add_amount<1>, &callbacks_.at(work.callback_slot)};
}

WorkNodes UpdateBench::add_to(cudaGraph_t graph, const Work& work, const Nodes& after) {
  WorkNodes nodes{};
  nodes.kernel = add_kernel(graph, after, kernel_call(work).params());
  set_attributes(nodes.kernel, work);
  nodes.copy = add_copy(graph, {nodes.kernel}, copy_target(work), copy_source(work),
                        work.copy_words * sizeof(std::uint32_t));
  nodes.fill = add_memset(graph, {nodes.copy}, fill_params(work));
  if (work.has_host_node) {
    nodes.host = add_host(graph, {nodes.fill}, host_params(work));
  }
  return nodes;
}

Graph UpdateBench::build(const Work& work) {
  Graph graph;
  add_to(graph.get(), work);
  return graph;
}

cudaError_t UpdateBench::set_node(const GraphExec& exec, const WorkNodes& nodes, const Work& work,
                                  Part part) {
  if (part == Part::kernel) {
    KernelCall call = kernel_call(work);
    const cudaKernelNodeParams kernel = call.params();
    return CUDA_CALL(cudaGraphExecKernelNodeSetParams(exec.get(), nodes.kernel, &kernel));
  }
  if (part == Part::copy) {
    return CUDA_CALL(cudaGraphExecMemcpyNodeSetParams1D(
        exec.get(), nodes.copy, copy_target(work), copy_source(work),
        work.copy_words * sizeof(std::uint32_t), cudaMemcpyDefault));
  }
  if (part == Part::fill) {
    const cudaMemsetParams fill = fill_params(work);
    return CUDA_CALL(cudaGraphExecMemsetNodeSetParams(exec.get(), nodes.fill, &fill));
  }
  const cudaHostNodeParams host = host_params(work);
  return work.has_host_node
             ? CUDA_CALL(cudaGraphExecHostNodeSetParams(exec.get(), nodes.host, &host))
             : cudaSuccess;
}

cudaError_t UpdateBench::set_nodes(const GraphExec& exec, const WorkNodes& nodes,
                                   const Work& work) {
  for (const Part part : {Part::kernel, Part::copy, Part::fill, Part::host}) {
    if (const cudaError_t status = set_node(exec, nodes, work, part); status != cudaSuccess) {
      return status;
    }
  }
  return cudaSuccess;
}

testing::AssertionResult UpdateBench::ran(const std::vector<Work>& works) {
  Expected expected;
  for (const Work& work : works) {
    expected.apply(work);
  }
  std::vector<std::string> reports;
  for (const kernels::LaunchReport& report : reports_.read()) {
    reports.push_back(describe(report));
  }
  std::string wrong;
  for (const testing::AssertionResult& part :
       {same_elements("the kernel's reports", "", reports, expected.reports),
        same_elements("the copy's target", "", copied_.read(), expected.copied),
        same_elements("the memset's bytes", "", filled_.read(), expected.filled),
        same_elements("the callback's sums", "", std::exchange(callbacks_, {}),
                      expected.callbacks)}) {
    if (!part) {
      wrong += std::string("\n") + part.message();
    }
  }
  reports_.poison();
  copied_.poison();
  filled_.poison();
  return wrong.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << wrong;
}

testing::AssertionResult UpdateBench::runs(const GraphExec& exec, const Work& work) {
  exec.run(stream_);
  return ran({work});
}

}  // namespace cuconform
