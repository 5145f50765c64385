#include <fmt/format.h>

#include <algorithm>

#include "machine/census.hpp"
#include "machine/nvml.hpp"
#include "machine/suspects.hpp"

namespace cuconform {
namespace {

Suspicion suspect_module(const Evidence& evidence) {
  const Bus& bus = evidence.gpus.bus;
  // A sandbox may show neither bus nor module, and WSL has neither.
  if (!failed_to_reach(evidence) || !bus.visible || evidence.host.wsl ||
      !evidence.gpus.nvml_only.empty()) {
    return std::nullopt;
  }
  std::vector<std::string> lines{bus_line(evidence), module_line(evidence), nvml_line(evidence)};
  if (bus.gpus.empty()) {
    return Problem{.cause = "The driver is installed, and the PCI bus has no NVIDIA GPU",
                   .evidence = lines,
                   .fix = "Check the GPU's seating and power, or that it is passed to this guest"};
  }
  const auto held_by = [&](const char* driver) {
    return std::ranges::count(bus.gpus, driver, &BusGpu::driver);
  };
  if (held_by("nouveau") > 0 && held_by("nvidia") == 0) {
    return Problem{
        .cause = "The nouveau driver holds the GPU, so NVIDIA's cannot",
        .evidence = lines,
        .fix = "Blacklist nouveau in /etc/modprobe.d, rebuild the initramfs, and reboot"};
  }
  if (held_by("vfio-pci") == std::ssize(bus.gpus)) {
    return Problem{.cause = "Every GPU is set aside for passthrough",
                   .evidence = lines,
                   .fix = "Run in the guest, or bind a GPU to the nvidia driver"};
  }
  if (evidence.modules.loaded || held_by("nvidia") > 0) {
    return std::nullopt;
  }
  lines.push_back("The kernel is " + evidence.host.kernel);
  lines.emplace_back(evidence.host.secure_boot ? "Secure Boot is on" : "");
  return Problem{.cause =
                     "The nvidia kernel module is not loaded: after a kernel upgrade it is "
                     "often not built, or not signed",
                 .evidence = lines,
                 .fix =
                     "`sudo modprobe nvidia` says which. Install this kernel's headers and run "
                     "`sudo dkms autoinstall`; under Secure Boot, enrol the module's key"};
}

Suspicion suspect_fabric(const Evidence& evidence) {
  if (!failed_with(evidence, {cudaErrorSystemNotReady})) {
    return std::nullopt;
  }
  std::vector<std::string> lines;
  for (const Gpu& gpu : evidence.gpus.nvml_only) {
    if (fact_in(gpu.facts, "confidential_computing") == "on, not accepting work") {
      return Problem{.cause = "Confidential computing is on, and the GPUs are not yet marked ready",
                     .evidence = {"NVML says that the GPUs do not accept work"},
                     .fix = "Attest the GPUs, then run `sudo nvidia-smi conf-compute -srs 1`"};
    }
    if (const std::string state = fact_in(gpu.facts, "fabric");
        !state.empty() && state != "completed") {
      lines.push_back(fmt::format("{}: fabric registration: {}", gpu.pci_address, state));
    }
  }
  const Surroundings& host = evidence.host;
  const int switches = evidence.gpus.bus.switches;
  if (lines.empty() && (switches == 0 || host.fabric_manager_seen)) {
    return std::nullopt;
  }
  lines.push_back(fmt::format("NVSwitches on the PCI bus: {}", switches));
  lines.emplace_back(host.fabric_manager_seen ? "nv-fabricmanager is running"
                                              : "No nv-fabricmanager process is to be seen");
  lines.push_back(module_line(evidence));
  return Problem{
      .cause =
          "Fabric Manager has not set up the NVSwitch fabric: it is absent, stopped, or not "
          "the driver's version",
      .evidence = lines,
      .fix = host.guest && switches == 0
                 ? "The switches are outside this guest: ask the host's owner to run Fabric Manager"
                 : fmt::format("Install Fabric Manager in exactly the driver's version{}, and run "
                               "`sudo systemctl restart nvidia-fabricmanager`. Its log is "
                               "/var/log/fabricmanager.log",
                               host.container ? " on the host" : "")};
}

Suspicion suspect_uvm(const Evidence& evidence) {
  const KernelModules& modules = evidence.modules;
  constexpr const char* reload = "`sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm`";
  // If the control node is out of reach too, UVM is not what is wrong.
  if (modules.control.error != 0 ||
      !failed_with(evidence,
                   {cudaErrorUnknown, cudaErrorInitializationError, cudaErrorOperatingSystem})) {
    return std::nullopt;
  }
  if (modules.uvm.error != 0) {
    return Problem{
        .cause = "The unified memory driver, nvidia_uvm, is not loaded or cannot be reached",
        .evidence = {modules.uvm.describe(),
                     modules.uvm_loaded ? "nvidia_uvm is loaded" : "nvidia_uvm is not loaded",
                     nvml_line(evidence)},
        .fix = fmt::format(
            "Run `sudo nvidia-modprobe -u -c 0`, or else {}{}", reload,
            evidence.host.container ? ", on the host; then recreate the container" : "")};
  }
  if (take_census(evidence.gpus).problem) {
    return std::nullopt;
  }
  if (failed_with(evidence, {cudaErrorUnknown}) && evidence.host.was_suspended) {
    return Problem{.cause = "nvidia_uvm has probably not recovered from a suspension",
                   .evidence = {"/sys/power/suspend_stats shows that the machine was suspended"},
                   .fix = fmt::format("Stop every CUDA program, and run {}", reload)};
  }
  if (failed_with(evidence, {cudaErrorInitializationError}) && modules.uvm_uses_hmm &&
      evidence.gpus.nvml_status == nvml::success) {
    return Problem{
        .cause = "nvidia_uvm has probably failed to set up HMM, as it does on some kernels",
        .evidence = {nvml_line(evidence), "nvidia_uvm is loaded with uvm_disable_hmm off",
                     "The kernel is " + evidence.host.kernel},
        .fix = fmt::format("Put `options nvidia_uvm uvm_disable_hmm=1` into a file in "
                           "/etc/modprobe.d, and run {}",
                           reload)};
  }
  return std::nullopt;
}

}  // namespace

Suspicion suspect_kernel(const Evidence& evidence) {
  return first_suspicion(evidence, {suspect_module, suspect_fabric, suspect_uvm});
}

}  // namespace cuconform
