#include "tests/host/machine/staged_machine.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "base/tree.hpp"
#include "record/json.hpp"

namespace cuconform {
namespace {

namespace fs = std::filesystem;

const fs::path stand_ins = CUCONFORM_STAND_INS;

void link(const fs::path& target, const fs::path& name) {
  fs::create_directories(name.parent_path());
  fs::remove(name);
  fs::create_symlink(target, name);
}

}  // namespace

StagedMachine::StagedMachine()
    : environment{{"CUCONFORM_SYSTEM_ROOT", scratch / "root"},
                  {"STAND_IN_CUDA_VERSION", std::to_string(CUDART_VERSION)},
                  {"STAND_IN_NVML_COUNT", "1"}} {
  const Tree tree{scratch / "tree"};
  fs::create_directories(tree.program().parent_path());
  fs::copy_file(Tree{build_directory}.program(), tree.program());
  link(Tree{build_directory}.probe(), tree.probe());
  scratch.write(tree.thresholds() / "default.yaml", any_thresholds);
  scratch.write(tree.thresholds() / "known-issues.yaml", any_thresholds);

  put("/proc/driver/nvidia/version",
      fmt::format("NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  {}  Release Build\n"
                  "GCC version:  gcc version 12.3.0\n",
                  release));
  put("/sys/bus/pci/devices/0000:00:00.0/vendor", "0x8086\n");
  put("/sys/module/nvidia_uvm/parameters/uvm_disable_hmm", "Y\n");
  put("/dev/nvidiactl");
  put("/dev/nvidia-uvm");
  add_gpu(0);
  use_libcuda(fmt::format("/usr/lib/libcuda.so.{}", release));
}

void StagedMachine::put(const std::string& path, const std::string& content) {
  scratch.write("root" + path, content);
}

void StagedMachine::remove(const std::string& path) { fs::remove_all(scratch / ("root" + path)); }

void StagedMachine::block(const std::string& path) {
  remove(path);
  fs::create_directory(scratch / ("root" + path));
}

void StagedMachine::add_gpu(int index, const std::string& driver) {
  const std::string address = fmt::format("0000:{:02x}:00.0", index + 1);
  const std::string device = "/sys/bus/pci/devices/" + address;
  remove(device);
  put(device + "/vendor", "0x10de\n");
  put(device + "/class", "0x030200\n");
  put(device + "/device", "0x2330\n");
  if (!driver.empty()) {
    link("../../../bus/pci/drivers/" + driver, scratch / ("root" + device) / "driver");
  }
  if (driver == "nvidia") {
    put("/proc/driver/nvidia/gpus/" + address + "/information",
        fmt::format("Model: \t\t Stand-in\nDevice Minor: \t {}\nGPU Excluded:\t No\n", index));
    put(fmt::format("/dev/nvidia{}", index));
  }
}

void StagedMachine::use_libcuda(const std::string& path) {
  const fs::path file = scratch / ("root" + path);
  const fs::path directory = file.parent_path();
  link(file.filename(), directory / "libcuda.so.1");
  link(stand_ins / "libnvidia-ml.so.1", directory / "libnvidia-ml.so.1");
  fs::copy_file(stand_ins / "libcuda.so.1", file);
  // The toolkit's libraries may be on the path that is there already.
  const char* others = std::getenv("LD_LIBRARY_PATH");
  environment["LD_LIBRARY_PATH"] =
      directory.string() + (others ? ":" : "") + (others ? others : "");
}

void StagedMachine::use_probe(const std::string& script) {
  const fs::path probe = Tree{scratch / "tree"}.probe();
  fs::remove(probe);
  fs::permissions(scratch.write(probe, "#!/bin/sh\n" + script), fs::perms::owner_all);
}

Ending StagedMachine::doctor(const std::vector<std::string>& options) const {
  std::vector<std::string> command{"env"};
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_MPS_PIPE_DIRECTORY",
                           "CUCONFORM_THRESHOLDS", "CUCONFORM_START_SECONDS"}) {
    if (!environment.contains(name)) {
      command.insert(command.end(), {"-u", name});
    }
  }
  command.insert(command.end(), {Tree{scratch / "tree"}.program(), "doctor"});
  command.insert(command.end(), options.begin(), options.end());
  return run_process({command, environment}, 120);
}

Problem StagedMachine::diagnosis_of(int error) {
  environment["STAND_IN_CUDA"] = std::to_string(error);
  const Ending ending = doctor({"--json"});
  EXPECT_EQ(ending.code, 4) << ending.output << ending.errors;
  const auto run = from_json_text<cuconform::Run>(ending.output, "doctor");
  EXPECT_EQ(run.problems.size(), 1U) << ending.output;
  return run.problems.at(0);
}

}  // namespace cuconform
