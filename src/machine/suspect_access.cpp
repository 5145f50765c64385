#include <fmt/format.h>

#include <algorithm>

#include "machine/census.hpp"
#include "machine/suspects.hpp"

namespace cuconform {
namespace {

// CUDA stops at the first entry that names no GPU. A slice's UUID is not among NVML's GPUs, so it
// gets the benefit of the doubt.
bool may_name_a_gpu(const std::string& visible, const std::vector<Gpu>& gpus) {
  const std::string first = visible.substr(0, visible.find(','));
  return first.starts_with("MIG-") || std::ranges::any_of(gpus, [&](const Gpu& gpu) {
           return first == std::to_string(gpu.index) ||
                  (first.starts_with("GPU-") && gpu.uuid.starts_with(first));
         });
}

Suspicion suspect_variable(const Evidence& evidence) {
  const Sightings& gpus = evidence.gpus;
  if (!gpus.visible_devices ||
      !failed_with(evidence, {cudaErrorNoDevice, cudaErrorInvalidDevice})) {
    return std::nullopt;
  }
  const std::string& visible = *gpus.visible_devices;
  if (!visible.empty() && (gpus.nvml_only.empty() || may_name_a_gpu(visible, gpus.nvml_only))) {
    return std::nullopt;
  }
  Problem problem{.cause = "CUDA_VISIBLE_DEVICES hides every GPU",
                  .evidence = {fmt::format("CUDA_VISIBLE_DEVICES is '{:.200}'", visible)},
                  .fix =
                      "Unset it, or set it to a GPU's index or UUID. Under a scheduler, ask for "
                      "a GPU"};
  for (const Gpu& gpu : gpus.nvml_only) {
    problem.evidence.push_back(fmt::format("NVML lists {}: {}", gpu.index, gpu.uuid));
  }
  return problem;
}

Suspicion suspect_control_node(const Evidence& evidence) {
  const DeviceNode& control = evidence.modules.control;
  if (!failed_to_reach(evidence) || control.error == 0 || !evidence.gpus.nvml_only.empty() ||
      evidence.host.wsl) {
    return std::nullopt;
  }
  const std::vector<std::string> lines{control.describe(), module_line(evidence),
                                       nvml_line(evidence)};
  if (evidence.host.container && control.refuses()) {
    return Problem{.cause =
                       "This container has lost its access to the GPUs, as happens when "
                       "systemd is reloaded on the host",
                   .evidence = lines,
                   .fix =
                       "Recreate the container. To keep it from recurring, run `sudo nvidia-ctk "
                       "system create-dev-char-symlinks --create-all` on the host"};
  }
  if (evidence.host.container) {
    return Problem{.cause = "This container has libcuda, and was not given the GPUs' device nodes",
                   .evidence = lines,
                   .fix = "Start it with GPUs, as with `docker run --gpus all`"};
  }
  if (control.refuses()) {
    return Problem{.cause = "This user may not open the driver's device nodes",
                   .evidence = lines,
                   .fix =
                       "Join the group that `ls -l /dev/nvidia*` shows. Under a scheduler, ask "
                       "for a GPU"};
  }
  if (evidence.modules.loaded) {
    return Problem{
        .cause = "The kernel module is loaded, and its device nodes were never made",
        .evidence = lines,
        .fix = "Run `sudo nvidia-smi` once; nvidia-persistenced makes them at each boot"};
  }
  return std::nullopt;
}

Suspicion suspect_hiding(const Evidence& evidence) {
  const Sightings& gpus = evidence.gpus;
  if (!failed_with(evidence, {cudaErrorNoDevice})) {
    return std::nullopt;
  }
  const auto has_mig = [](const Gpu& gpu) { return fact_in(gpu.facts, "mig").starts_with("on"); };
  if (!gpus.nvml_only.empty() && std::ranges::all_of(gpus.nvml_only, has_mig)) {
    return Problem{.cause = "MIG is on, and this process is given no slice",
                   .evidence = {nvml_line(evidence) + ", with MIG on"},
                   .fix =
                       "Name a slice from `nvidia-smi -L` in CUDA_VISIBLE_DEVICES. If there is "
                       "none, make one with `sudo nvidia-smi mig -cgi PROFILE -C`"};
  }
  const auto is_withheld = [](const UnlistedGpu& gpu) {
    return gpu.on_bus.driver == "nvidia" && (gpu.node.absent() || gpu.node.forbidden());
  };
  if (gpus.nvml_only.empty() && !gpus.unlisted.empty() &&
      std::ranges::all_of(gpus.unlisted, is_withheld)) {
    return Problem{.cause = "The machine has GPUs, and this job or container was given none",
                   .evidence = take_census(gpus).hidden,
                   .fix = "Ask for one, as with `srun --gpus 1` or `docker run --gpus all`"};
  }
  return std::nullopt;
}

}  // namespace

Suspicion suspect_access(const Evidence& evidence) {
  return first_suspicion(evidence, {suspect_variable, suspect_control_node, suspect_hiding});
}

}  // namespace cuconform
