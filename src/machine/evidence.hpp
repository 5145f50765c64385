// What the machine shows of why CUDA does not start, or does not list a GPU. Gathering it is kept
// apart from diagnosis.hpp and census.hpp, which only reason about it.
#pragma once

#include <cerrno>
#include <optional>
#include <string>
#include <vector>

#include "machine/bus.hpp"
#include "machine/trial.hpp"
#include "record/record.hpp"

namespace cuconform {

struct DeviceNode {
  // Empty if it is not known which node to try.
  std::string path;
  // The errno of opening it.
  int error = ENOENT;

  bool absent() const { return error == ENOENT; }
  bool refuses() const { return error != 0 && !absent(); }
  bool forbidden() const { return error == EPERM || error == EACCES; }

  // As in "/dev/nvidia-uvm does not exist".
  std::string describe() const;
};

// A GPU on the bus that neither CUDA nor NVML lists.
struct UnlistedGpu {
  BusGpu on_bus;
  // The module was told to leave it alone.
  bool excluded = false;
  DeviceNode node;
};

// Which GPUs CUDA, NVML and the bus each know of.
struct Sightings {
  std::vector<Gpu> cuda;
  int nvml_status = 0;
  // Those that NVML lists and CUDA does not, with their facts.
  std::vector<Gpu> nvml_only;
  // NVML's status for each GPU that it counts and cannot reach.
  std::vector<int> nvml_failures;
  Bus bus;
  std::vector<UnlistedGpu> unlisted;
  std::optional<std::string> visible_devices;
  // An MPS server shows its clients only its own GPUs.
  bool mps = false;
};

struct DriverLibrary {
  // With links followed. Empty if it did not load, and then `error` says why.
  std::string path;
  std::string error;
  // Where the loader found it, if a link leads from there to another directory.
  std::string found_in;
  // From the file's name, as in "580.178.04".
  std::string release;
  // It lies in a directory of stubs, or of forward-compatibility libraries.
  bool stub = false;
  bool compat = false;
  // As cudaDriverGetVersion gives it.
  int cuda_version = 0;
};

struct KernelModules {
  bool loaded = false;
  std::string release;
  bool uvm_loaded = false;
  bool uvm_uses_hmm = false;
  DeviceNode control;
  DeviceNode uvm;
};

struct Surroundings {
  std::string kernel;
  bool container = false;
  bool guest = false;
  bool wsl = false;
  bool has_wsl_dma_library = false;
  bool secure_boot = false;
  bool was_suspended = false;
  bool fabric_manager_seen = false;
};

struct Evidence {
  CallFailure failure;
  // The GPU that was being tried. None if CUDA failed before it listed any.
  std::optional<Gpu> subject;
  // As CUDART_VERSION, and as CMAKE_CUDA_ARCHITECTURES.
  int runtime_version = 0;
  std::string architectures;
  DriverLibrary libcuda;
  KernelModules modules;
  Surroundings host;
  Sightings gpus;
};

// Asks NVML only if CUDA's list leaves part of the bus unexplained.
Sightings gather_sightings(const std::vector<Gpu>& listed_by_cuda);

Evidence gather_evidence(const CallFailure& failure, const std::optional<Gpu>& subject);

}  // namespace cuconform
