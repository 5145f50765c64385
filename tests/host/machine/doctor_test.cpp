// What `doctor` makes of the probe's answers.
#include <cusparse.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "record/json.hpp"
#include "tests/host/machine/staged_machine.hpp"

namespace cuconform {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Doctor : public StagedMachine {
 protected:
  // A probe that gives the node's record, and each GPU's by its UUID. `first` runs before that.
  void answer_with(const cuconform::Run& node, const std::string& first = "") {
    for (const Gpu& gpu : node.gpus) {
      scratch.write("answers/gpu" + gpu.uuid, to_json_text(gpu));
    }
    scratch.write("answers/node", to_json_text(node));
    scratch.write("answers/files", to_json_text(cuconform::Run{.machine = node.machine}));
    use_probe(fmt::format("{}\ncat '{}/'$1$CUDA_VISIBLE_DEVICES\n", first,
                          (scratch / "answers").string()));
  }

  cuconform::Run two_gpus{
      .machine = {.hostname = "node1", .driver = release, .facts = {{"gpus_on_bus", "8"}}},
      .gpus = {{.index = 0,
                .name = "Model A",
                .uuid = "GPU-a",
                .link = {4, 8},
                .best_link = {5, 16},
                .facts = {{"sm_clock", "900 of 1980 MHz"}, {"clocks_held_down", "by heat"}}},
               {.index = 1, .name = "Model B", .uuid = "GPU-b"}}};
};

TEST_F(Doctor, DescribesAHealthyMachineAndWhatIsUnknownFailsNothing) {
  answer_with(two_gpus);
  const Ending ending = doctor();
  EXPECT_EQ(ending.code, 0);
  EXPECT_THAT(ending.output,
              AllOf(StartsWith("PASS  CUDA starts, and runs a kernel on 2 GPUs"),
                    HasSubstr("PCIe 4 x8 under load; the GPU's best is PCIe 5 x16"),
                    HasSubstr("SM 900 of 1980 MHz; held down by heat"),
                    ContainsRegex("Power limit +unknown"), HasSubstr("GPU 1: Model B")));
}

TEST_F(Doctor, ListsTheThresholdFilesOfEachGpu) {
  answer_with(two_gpus);
  scratch.write("tree/share/cuconform/thresholds/b.yaml", any_thresholds + "gpu: Model B\n");
  const std::string site = scratch.write("site.yaml", any_thresholds + "gpu: Model A\n");
  const auto run =
      from_json_text<cuconform::Run>(doctor({"--json", "--thresholds", site}).output, "doctor");
  EXPECT_EQ(run.verdict, Verdict::pass);
  EXPECT_EQ(run.gpus.at(0).thresholds.back(), site);
  EXPECT_THAT(
      run.gpus.at(1).thresholds,
      ElementsAre("thresholds/default.yaml", "thresholds/known-issues.yaml", "thresholds/b.yaml"));
}

TEST_F(Doctor, ChecksTheUsersThresholdFiles) {
  answer_with(two_gpus);
  environment["CUCONFORM_THRESHOLDS"] = scratch.write("site.yaml", "format: 1\ngpus: 8\n");
  EXPECT_EQ(doctor().code, 1);

  scratch.write("site.yaml", "format: 1\ngpuz: 8\n");
  const Ending ending = doctor();
  EXPECT_EQ(ending.code, 2);
  EXPECT_THAT(ending.output, AllOf(HasSubstr("gpuz"), HasSubstr("GPU 1: Model B")));
}

TEST_F(Doctor, OneHungGpuDoesNotHideTheOthers) {
  answer_with(two_gpus, R"([ "$CUDA_VISIBLE_DEVICES" = GPU-b ] && exec sleep 60)");
  environment["CUCONFORM_START_SECONDS"] = "2";
  const Ending ending = doctor();
  EXPECT_EQ(ending.code, 4);
  EXPECT_THAT(ending.output,
              AllOf(StartsWith("FAIL  GPU 1: The driver hung"), HasSubstr("PCIe 4 x8")));
}

TEST_F(Doctor, WaitsLongerForANodeWithManyGpus) {
  answer_with(two_gpus, "[ $1 = node ] && sleep 11");
  const Ending ending = doctor();
  EXPECT_EQ(ending.code, 0) << ending.output;
  EXPECT_THAT(ending.errors, HasSubstr("waiting up to 38 s"));
}

TEST_F(Doctor, SaysWhenItsProbeIsMissing) {
  std::filesystem::remove(scratch / "tree/libexec/cuconform-probe");
  const Ending ending = doctor();
  EXPECT_EQ(ending.code, 4);
  EXPECT_THAT(ending.output, HasSubstr("cannot be run"));
}

TEST_F(Doctor, GivesCusparsesVersionOrSaysThatItDoesNotLoad) {
  environment["STAND_IN_CUDA"] = "100";
  EXPECT_THAT(doctor().output, ContainsRegex(fmt::format("cuSPARSE +{}\\.", CUSPARSE_VER_MAJOR)));
  put(fmt::format("/usr/lib/libcusparse.so.{}", CUSPARSE_VER_MAJOR));
  EXPECT_THAT(doctor().output, HasSubstr("cuSPARSE cannot be loaded"));
}

TEST_F(Doctor, FitsAHundredColumnsWithoutColour) {
  environment["STAND_IN_CUDA"] = "999";
  environment["CUDA_NOTE"] = "\x1b[31m" + std::string(300, 'x');
  const std::string output = doctor().output;
  EXPECT_THAT(output, HasSubstr("CUDA_NOTE="));
  EXPECT_EQ(output.find('\x1b'), std::string::npos);
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_LE(line.size(), 100U) << line;
  }
}

}  // namespace
}  // namespace cuconform
