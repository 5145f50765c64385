#include "report/run/doctor.hpp"

#include <fmt/format.h>

#include "record/components.hpp"
#include "record/link.hpp"
#include "report/format/phrases.hpp"
#include "report/format/text.hpp"
#include "verdict/causes.hpp"

namespace cuconform {
namespace {

constexpr std::size_t indent = 2;

std::string or_unknown(const std::string& text) { return text.empty() ? "unknown" : text; }

// Gives an empty string for a fact that is unknown.
auto reader_of(const Facts& facts) {
  return [&facts](const std::string& name) { return fact_in(facts, name); };
}

Fields machine_fields(const Machine& machine) {
  const auto fact = reader_of(machine.facts);
  Fields fields{{"Host", joined({machine.hostname, prefixed("Linux ", machine.kernel),
                                 prefixed("in ", fact("runs_in"))})},
                {"CPU", joined({machine.cpu, prefixed("may use CPUs ", fact("allowed_cpus"))})},
                {"Driver", joined({or_unknown(version_of(machine, "driver")),
                                   prefixed("for CUDA ", machine.driver_cuda),
                                   prefixed("kernel module: ", joined({other_kernel_module(machine),
                                                                       fact("kernel_module")}))})},
                {"libcuda", or_unknown(fact("libcuda"))},
                {"Runtime", or_unknown(version_of(machine, "runtime"))}};
  for (const auto& [name, title] : tested_libraries()) {
    fields.push_back({title, or_unknown(joined({fact_in(machine.components, name),
                                                fact(fmt::format("lib{}", name))}))});
  }
  fields.insert(fields.end(), {{"PCI bus", or_unknown(fact("pci_bus"))},
                               {"Hidden GPUs", fact("hidden_gpus")},
                               {"CUDA variables", fact("cuda_variables")}});
  return fields;
}

std::string link_text(const Gpu& gpu) {
  if (gpu.link.width == 0) {
    return "unknown, or copies bypass PCIe";
  }
  return fmt::format("{} under load; the GPU's best is {}", to_string(gpu.link),
                     to_string(gpu.best_link));
}

Fields health_fields(const Gpu& gpu) {
  const auto fact = reader_of(gpu.facts);
  Fields fields{
      {"UUID", gpu.uuid},
      {"Size", gpu.multiprocessors == 0
                   ? ""
                   : joined({"compute capability " + gpu.compute_capability,
                             counted(gpu.multiprocessors, "multiprocessor"),
                             counted(gpu.copy_engines, "copy engine"), fact("memory")})},
      {"VBIOS", fact("vbios")},
      {"Link", link_text(gpu)},
      {"Clocks",
       joined({prefixed("SM ", fact("sm_clock")), prefixed("memory ", fact("memory_clock")),
               prefixed("held down ", fact(condition::clocks_held_down))},
              "; ")},
      {"Power limit",
       joined({fact("power_limit"), prefixed("by default ", fact("default_power_limit"))})},
      {"Temperature", fact("temperature")},
      {"ECC", joined({fact("ecc"), prefixed("errors: ", fact("ecc_errors"))}, "; ")},
      {"Retired memory", fact("retired_memory")},
      {"MIG", fact("mig")},
      {"Virtualisation", fact("virtualisation")},
      {"Confidential computing", fact("confidential_computing")},
      {"Fabric", fact("fabric")},
      {"Persistence mode", fact("persistence_mode")},
      {"Compute mode", fact("compute_mode")},
      {"Other processes", fact("other_processes")},
      {"NUMA", fact(condition::remote_numa_node).empty()
                   ? joined({prefixed("node ", fact("numa_node")),
                             prefixed("beside CPUs ", fact("nearest_cpus"))})
                   : "remote: " + fact(condition::remote_numa_node)},
      {"Thresholds", joined({joined(gpu.thresholds),
                             gpu.has_model_file || gpu.thresholds.empty()
                                 ? ""
                                 : "No file for this model: the generic envelope applies"},
                            "\n")}};
  for (Field& field : fields) {
    field.text = or_unknown(field.text);
  }
  return fields;
}

}  // namespace

void show_examination(Screen& screen, const Run& run) {
  std::vector<PlacedProblem> problems;
  add_problems(problems, run.problems, "");
  for (const Gpu& gpu : run.gpus) {
    add_problems(problems, gpu.problems, gpu_label(gpu.index));
  }
  if (problems.empty()) {
    screen.heading(Verdict::pass, fmt::format("CUDA starts, and runs a kernel on {}",
                                              counted(run.gpus.size(), "GPU")));
  }
  for (const auto& [problem, where] : problems) {
    screen.gap();
    screen.problem(problem, where);
  }

  screen.gap();
  screen.paragraph("Machine");
  screen.fields(machine_fields(run.machine), indent);
  for (const Gpu& gpu : run.gpus) {
    screen.gap();
    screen.paragraph(gpu_label(gpu.index) + ": " + joined({gpu.name, gpu.pci_address}));
    screen.fields(health_fields(gpu), indent);
  }
}

void show_slow_start(Screen& screen, const Machine& machine, double deadline_seconds) {
  screen.paragraph(fmt::format(
      "The driver is slow to answer; waiting up to {:g} s. So far: kernel module {}; PCI bus: {}",
      deadline_seconds, or_unknown(machine.driver), or_unknown(fact_in(machine.facts, "pci_bus"))));
}

}  // namespace cuconform
