// Sweeps, known faults, hangs and crashes, through real ctest and the stand-in suite.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/host/support/stand_in_tree.hpp"

namespace cuconform {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class FaultWiring : public testing::Test, public StandInTree {
 protected:
  TestResult result(const std::string& name = "Swept.Agrees") const {
    const cuconform::Run run = latest();
    return *find_named(run.gpus.at(0).tests, name);
  }

  void list(const std::string& fields) {
    environment["CUCONFORM_THRESHOLDS"] =
        scratch.write("issues.yaml",
                      "format: 1\nknown_issues:\n- {id: spots, summary: It spots, component: "
                      "driver, reference: r, " +
                          fields + "}\n");
  }

  std::ptrdiff_t cases_tried() const {
    return std::ranges::count(contents_of(scratch / "cases"), '\n');
  }
  Fault::State state() const { return latest().gpus.at(0).faults.at(0).state; }

  Ending program(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), tree.program());
    return run_process({arguments, environment}, 60);
  }
};

TEST_F(FaultWiring, SweepGoesOnAfterALostContextAndACrash) {
  environment["STAND_IN_CASES"] = "red,1=lost green,2=crash blue,2=wrong";
  const Ending ending = ctest({"-R", "Swept"});
  EXPECT_FALSE(ending.succeeded());
  EXPECT_EQ(cases_tried(), 12) << "each once";
  const Cases cases = *result().cases;
  EXPECT_EQ(cases.run, 12);
  ASSERT_EQ(cases.failed.size(), 3U);
  EXPECT_THAT(result().symptoms,
              testing::UnorderedElementsAre("cudaErrorIllegalAddress", "SIGSEGV", "wrong-values"));
  const auto crash = std::ranges::find(cases.failed, "SIGSEGV", &FailedCase::symptom);
  EXPECT_EQ(crash->name, "routine=paint colour=green size=2 route=twice");
  EXPECT_EQ(crash->stop->call, "crashing_call");
  EXPECT_THAT(ending.output, AllOf(HasSubstr("3 new"), HasSubstr("CUCONFORM_CASE=")));
}

TEST_F(FaultWiring, EntryExcusesOnlyItsCasesWithItsSymptom) {
  list("cases: [{colour: [red, green], size: {min: 2}}], symptoms: [wrong-values]");
  environment["STAND_IN_CASES"] = "red,2=wrong";
  EXPECT_TRUE(ctest().succeeded());
  EXPECT_EQ(result().verdict, Verdict::known_issue);
  EXPECT_EQ(result().cases->claimed.at("spots"), 4);
  EXPECT_EQ(result().cases->excused.at("spots"), 1);
  EXPECT_EQ(state(), Fault::State::present);
  for (const char* other :
       {"red,2=wrong red,1=wrong", "red,2=wrong blue,2=wrong", "red,2=refused"}) {
    environment["STAND_IN_CASES"] = other;
    EXPECT_FALSE(ctest({"-R", "Swept"}).succeeded()) << other;
  }
  environment["STAND_IN_CASES"] = "";
  EXPECT_TRUE(ctest().succeeded());
  EXPECT_EQ(state(), Fault::State::fixed);
}

TEST_F(FaultWiring, DisruptiveCasesRunOnlyUnderTheirLabel) {
  list(
      "cases: [{colour: red, size: 1, route: twice}], symptoms: [cudaErrorIllegalAddress], "
      "disruptive: true");
  environment["STAND_IN_CASES"] = "red,1=lost";
  for (const auto& filter : {std::vector<std::string>{"-L", "gpu"}, {"-LE", "soak"}}) {
    EXPECT_TRUE(ctest(filter).succeeded());
    EXPECT_THAT(contents_of(scratch / "cases"), Not(HasSubstr("red size=1 route=twice")));
    EXPECT_EQ(result().cases->not_tried, 1);
    EXPECT_EQ(state(), Fault::State::not_tried);
  }
  EXPECT_TRUE(program({"run", "--", "-L", "disruptive"}).succeeded());
  EXPECT_EQ(program({"run", "--out", scratch / "all", "--", "-L", "gpu|disruptive"}).code, 0);
  EXPECT_THAT(program({"report", scratch / "all"}).output, HasSubstr("0 new, 1 still present"));
}

TEST_F(FaultWiring, DisruptiveCasesRunOnceTheReleaseClaimsTheFix) {
  list(
      "cases: [{colour: red}], symptoms: [cudaErrorIllegalAddress], disruptive: true, fixed_in: "
      "580");
  environment["STAND_IN_CASES"] = "red,1=lost";
  const Ending ending = ctest();
  EXPECT_FALSE(ending.succeeded());
  EXPECT_THAT(ending.output, HasSubstr("should not have"));
}

TEST_F(FaultWiring, DisruptiveTestIsNotStarted) {
  list("tests: [Plain.First], symptoms: [cudaErrorIllegalAddress], disruptive: true");
  EXPECT_TRUE(ctest().succeeded());
  EXPECT_FALSE(std::filesystem::exists(scratch / "first"));
  EXPECT_EQ(state(), Fault::State::not_tried);
  EXPECT_TRUE(ctest({"-L", "disruptive"}).succeeded());
  EXPECT_EQ(result("Plain.First").verdict, Verdict::pass);
}

TEST_F(FaultWiring, AcceptedFailuresAreGreenAndOthersOfTheSweepStayRed) {
  environment.insert({{"STAND_IN_CASES", "red,1=wrong green,1=lost blue,1=crash"},
                      {"STAND_IN", "crash"},
                      {"STAND_IN_VALUES", "70"}});
  EXPECT_FALSE(ctest().succeeded());
  const std::string file = scratch / "accepted.yaml";
  EXPECT_THAT(program({"accept", scratch / "results/latest", "-o", file}).output,
              AllOf(HasSubstr("4 known issues"), Not(HasSubstr("still red"))));
  EXPECT_EQ(program({"accept", scratch / "results/latest", "-o", file}).code, 2);
  environment["CUCONFORM_THRESHOLDS"] = file;
  const Ending ending = ctest();
  EXPECT_TRUE(ending.succeeded()) << ending.output;
  EXPECT_EQ(result().cases->not_tried, 1) << "the case that lost the context";
  environment["STAND_IN_VALUES"] = "80";
  EXPECT_FALSE(ctest({"-L", "perf"}).succeeded());
  environment["STAND_IN_CASES"] += " red,2=wrong";
  EXPECT_FALSE(ctest({"-R", "Swept"}).succeeded());
}

TEST_F(FaultWiring, OneCaseRunsByItsName) {
  environment.insert(
      {{"STAND_IN_CASES", "red,7=wrong"}, {"CUCONFORM_CASE", "colour=red size=7 route=twice"}});
  EXPECT_EQ(run_process({{tree.binary("suite"), "--gtest_filter=Swept.*"}, environment}, 60).code,
            1);
  EXPECT_EQ(cases_tried(), 1);
  EXPECT_TRUE(ctest().succeeded());
  EXPECT_EQ(result().cases->run, 12) << "the variable must not narrow a run";
}

TEST_F(FaultWiring, DeadlockIsEndedEarlyAndNamesItsCall) {
  environment["STAND_IN"] = "deadlock";
  const Ending ending = ctest({"-R", "Plain"});
  const TestResult hung = result("Plain.Second");
  EXPECT_THAT(hung.symptoms, ElementsAre("timeout"));
  EXPECT_LT(hung.seconds, usual_deadline_seconds);
  EXPECT_THAT(hung.stop->backtrace, Contains(HasSubstr("libc.so")));
  EXPECT_THAT(ending.output,
              AllOf(HasSubstr("timeout in waiting_call"),
                    HasSubstr("waiting_call at tests/host/programs/stand_in_suite.cpp:"),
                    HasSubstr("another thread")));
}

TEST_F(FaultWiring, KnownHangIsExcusedOnlyInItsCallAndWorkIsNotCutShort) {
  list("tests: [Plain.Second], symptoms: [timeout in waiting_call]");
  for (const auto& [what, green] : {std::pair{"deadlock", true}, {"hang", false}, {"work", true}}) {
    environment["STAND_IN"] = what;
    EXPECT_EQ(ctest({"-R", "Plain"}).succeeded(), green) << what;
  }
  EXPECT_EQ(result("Plain.Second").verdict, Verdict::pass);
}

TEST_F(FaultWiring, CrashNamesItsCallAndLeavesNoCore) {
  environment["STAND_IN"] = "crash";
  EXPECT_THAT(ctest({"-R", "Plain"}).output,
              AllOf(HasSubstr("SIGSEGV in crashing_call"), HasSubstr("on the main thread"),
                    HasSubstr("the library's last words")));
  const Ending ending =
      run_process({{"bash", "-c",
                    R"(cd "$STAND_IN_DIR"; ulimit -c hard; "$0" --gtest_filter=Plain.Second; true)",
                    tree.binary("suite")},
                   environment},
                  60);
  EXPECT_THAT(ending.errors, AllOf(HasSubstr("Segmentation fault"), Not(HasSubstr("core dumped"))));
}

TEST_F(FaultWiring, RelativeLibraryPathIsAsTyped) {
  environment["LD_LIBRARY_PATH"] = "candidate";
  EXPECT_THAT(program({"ctest-plan", "results"}).output, HasSubstr(scratch / "candidate"));
}

}  // namespace
}  // namespace cuconform
