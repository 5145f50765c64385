#include <fmt/format.h>

#include "machine/census.hpp"
#include "machine/host.hpp"
#include "machine/suspects.hpp"

namespace cuconform {
namespace {

Suspicion suspect_compute_mode(const Evidence& evidence) {
  if (!failed_with(evidence, {cudaErrorDevicesUnavailable})) {
    return std::nullopt;
  }
  for (const Gpu& gpu :
       evidence.subject ? std::vector{*evidence.subject} : evidence.gpus.nvml_only) {
    const std::string mode = fact_in(gpu.facts, "compute_mode");
    const std::string others = fact_in(gpu.facts, "other_processes");
    const std::string change = fmt::format("`sudo nvidia-smi -i {} -c DEFAULT`", gpu.pci_address);
    if (mode == "prohibited") {
      return Problem{.cause = "The GPU's compute mode forbids every CUDA program",
                     .evidence = {"Its compute mode is prohibited"},
                     .fix = "Run " + change};
    }
    if (mode == "exclusive") {
      return Problem{
          .cause = "The GPU takes one process at a time, and another has it",
          .evidence = {"Its compute mode is exclusive",
                       "Processes on it that NVML shows: " + (others.empty() ? "unknown" : others)},
          .fix = "Wait for that process, choose another GPU with CUDA_VISIBLE_DEVICES, or run " +
                 change};
    }
  }
  return std::nullopt;
}

Suspicion suspect_build(const Evidence& evidence) {
  const std::string capability = evidence.subject ? evidence.subject->compute_capability : "";
  const std::vector<std::string> lines{
      capability.empty() ? "" : "The GPU has compute capability " + capability,
      fmt::format("The suite was built with CUDA {} for the architectures {}",
                  cuda_version_text(evidence.runtime_version), evidence.architectures),
      "The driver supports CUDA " + cuda_version_text(evidence.libcuda.cuda_version)};
  std::string architecture = capability.empty() ? "native" : capability;
  std::erase(architecture, '.');
  const std::string rebuild = "rebuild with -DCMAKE_CUDA_ARCHITECTURES=" + architecture;

  if (failed_with(evidence, {cudaErrorUnsupportedPtxVersion})) {
    return Problem{.cause =
                       "Only the build's PTX fits this GPU, and the driver is too old to "
                       "compile it",
                   .evidence = lines,
                   .fix = "Upgrade the driver, or " + rebuild};
  }
  if (failed_with(evidence, {cudaErrorJitCompilerNotFound, cudaErrorJitCompilationDisabled})) {
    return Problem{
        .cause =
            "Only the build's PTX fits this GPU, and the driver's compiler for it "
            "is missing or switched off",
        .evidence = lines,
        .fix = "Install libnvidia-ptxjitcompiler and unset CUDA_DISABLE_PTX_JIT, or " + rebuild};
  }
  if (!failed_with(evidence, {cudaErrorNoKernelImageForDevice})) {
    return std::nullopt;
  }
  const bool dropped =
      evidence.runtime_version >= 13000 && !capability.empty() && std::stoi(architecture) < 75;
  return Problem{.cause = "This build has no code for this GPU",
                 .evidence = lines,
                 .fix = dropped ? "Build with CUDA 12: later toolkits need compute capability 7.5"
                                : "With a toolkit that supports this GPU, " + rebuild};
}

// These errors have one documented meaning.
Suspicion take_error_at_its_word(const Evidence& evidence) {
  if (failed_with(evidence, {cudaErrorECCUncorrectable})) {
    return Problem{.cause = "The GPU's memory has an error that ECC cannot correct",
                   .fix =
                       "Reboot or reset the GPU, which retires that memory. If it recurs, "
                       "replace the GPU"};
  }
  if (failed_with(evidence, {cudaErrorDeviceNotLicensed})) {
    return Problem{.cause = "This virtual GPU has no licence",
                   .fix = "See `systemctl status nvidia-gridd`, and the licence server"};
  }
  if (failed_with(evidence,
                  {cudaErrorMpsConnectionFailed, cudaErrorMpsRpcFailure, cudaErrorMpsServerNotReady,
                   cudaErrorMpsMaxClientsReached, cudaErrorMpsMaxConnectionsReached})) {
    return Problem{.cause = "The MPS server does not take this client",
                   .fix = "Read the logs in /var/log/nvidia-mps; restart or stop MPS"};
  }
  return std::nullopt;
}

// One failed GPU can keep CUDA from starting on all of them. Later, it is not to blame.
Suspicion suspect_failed_gpu(const Evidence& evidence) {
  return evidence.subject ? std::nullopt : take_census(evidence.gpus).problem;
}

}  // namespace

Suspicion suspect_gpu(const Evidence& evidence) {
  return first_suspicion(
      evidence, {suspect_compute_mode, suspect_build, take_error_at_its_word, suspect_failed_gpu});
}

}  // namespace cuconform
