// The scripts of ci/ that hold logic. tests/slurm/run has those that need a Slurm.
#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include "base/environment.hpp"
#include "tests/host/support/stand_in_tree.hpp"

namespace cuconform {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Environment = std::map<std::string, std::string>;

// Runs a line of shell in the scratch directory, with ci/ as $0 and the scratch's bin/ first on
// PATH.
Ending shell(const Scratch& scratch, const std::string& line, Environment environment = {}) {
  environment.emplace("PATH", (scratch / "bin").string() + ":" + variable("PATH"));
  return run_process(
      {{"/bin/bash", "-c", "cd \"$1\" && " + line, source_directory / "ci", scratch.path()},
       environment},
      120);
}

void add_program(const Scratch& scratch, const std::string& name, const std::string& body) {
  fs::permissions(scratch.write("bin/" + name, "#!/bin/sh\n" + body + "\n"), fs::perms::owner_all);
}

class RunnerJob : public testing::Test, public StandInTree {
 protected:
  // The stand-in measures `value`, whose threshold is 66.
  int job(const std::string& value, const std::string& pin = "false") {
    fs::remove_all(scratch / "results");
    scratch.write("summary", "");
    environment["STAND_IN_VALUES"] = value;
    environment["CUCONFORM"] = tree.program();
    environment["CUCONFORM_PIN"] = pin;
    environment["CUCONFORM_BASELINE"] = baseline;
    environment["GITHUB_STEP_SUMMARY"] = scratch / "summary";
    return shell(scratch, R"("$0/runner-job")", environment).code;
  }

  std::string summary() const { return contents_of(scratch / "summary"); }

  fs::path baseline = scratch / "state/baseline.json";
};

TEST_F(RunnerJob, AnnouncesAMissingBaselineAndMakesNone) {
  EXPECT_EQ(job("52"), 0);
  EXPECT_THAT(summary(), AllOf(HasSubstr("Test GPU"), HasSubstr("no baseline")));
  EXPECT_EQ(contents_of(scratch / "results/job/summary.md"), summary());
  EXPECT_TRUE(fs::exists(scratch / "results/job/junit.xml"));
  EXPECT_FALSE(fs::exists(baseline));
}

TEST_F(RunnerJob, SmallLossesCannotAddUp) {
  ASSERT_EQ(job("52", "true"), 0);
  EXPECT_EQ(job("53"), 0);
  EXPECT_EQ(job("54"), 1);
  EXPECT_THAT(summary(), HasSubstr("graph.line100.repeat_launch_device"));
  EXPECT_EQ(job("54", "true"), 0);
  EXPECT_EQ(job("54"), 0);
}

TEST_F(RunnerJob, NeverPinsARedRun) {
  EXPECT_EQ(job("99", "true"), 1);
  EXPECT_FALSE(fs::exists(baseline));
  break_gpu(0);
  EXPECT_EQ(job("52"), 4);
}

TEST_F(RunnerJob, ADamagedBaselineIsRed) {
  scratch.write(baseline, "{");
  EXPECT_EQ(job("52"), 2);
  EXPECT_THAT(summary(), HasSubstr("baseline.json"));
}

TEST(HealthCheck, DrainsOnlyOnAClearFailure) {
  for (const int code : {0, 1, 2, 3, 4, 137}) {
    const Scratch scratch;
    add_program(scratch, "cuconform", "exit " + std::to_string(code));
    add_program(scratch, "scontrol", R"(echo "$@")");
    const Ending ending =
        shell(scratch, R"("$0/slurm/health-check")",
              {{"CUCONFORM_STATE", scratch / "state"}, {"SLURMD_NODENAME", "n7"}});
    EXPECT_EQ(ending.code, 0);
    EXPECT_EQ(ending.output.starts_with("update NodeName=n7 State=DRAIN"), code == 1 || code == 4)
        << code;
  }
}

TEST(KubernetesJobs, EachGpuNodeGetsOneWithAllItsGpus) {
  const Scratch scratch;
  scratch.write("nodes", "a   8\r\ncpu <none>\nb 2");
  const std::vector<YAML::Node> jobs = YAML::LoadAll(
      shell(scratch, R"("$0/kubernetes/jobs" site/image:1 claim after <nodes)").output);
  ASSERT_EQ(jobs.size(), 2U);
  const YAML::Node container = jobs[1]["spec"]["template"]["spec"]["containers"][0];
  EXPECT_EQ(container["resources"]["limits"]["nvidia.com/gpu"].as<int>(), 2);
  EXPECT_EQ(container["args"][2].as<std::string>(), "/results/after/b");

  const Ending refused = shell(scratch, R"(printf 'a 8\nb" 8' | "$0/kubernetes/jobs" i c r)");
  EXPECT_EQ(refused.output, "");
  EXPECT_THAT(refused.errors, HasSubstr("line 2"));
}

// With a compiler that finds every header but fmt's.
class Dependencies : public testing::Test {
 protected:
  Dependencies() {
    add_program(scratch, "c++", R"(read -r line; [ "${line#*fmt/}" = "$line" ])");
    for (const char* present : {"cmake", "ctest", "make"}) {
      add_program(scratch, present, "");
    }
  }

  // Only the scratch's programs are on PATH.
  Ending install() const {
    return shell(scratch, R"(source "$0/setup.sh" && PATH=$PWD/bin CXX=c++ install_dependencies)");
  }

  Scratch scratch;
};

TEST_F(Dependencies, InstallsOnlyWhatIsMissing) {
  for (const char* name : {"apt-get", "env", "sudo"}) {
    add_program(scratch, name, R"(echo "$@")");
  }
  EXPECT_THAT(install().output, AllOf(HasSubstr("libfmt-dev"), Not(HasSubstr("cmake"))));
  add_program(scratch, "c++", "read -r line");
  EXPECT_EQ(install().output, "");
}

TEST_F(Dependencies, WithoutAptNamesCondaAndDnf) {
  const Ending ending = install();
  EXPECT_EQ(ending.code, 2);
  EXPECT_THAT(ending.errors,
              AllOf(HasSubstr("environment.yml"), HasSubstr("dnf install fmt-devel")));
}

}  // namespace
}  // namespace cuconform
