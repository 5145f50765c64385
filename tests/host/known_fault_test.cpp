#include <gmock/gmock.h>

#include "compare/compare.hpp"
#include "record/failures.hpp"
#include "record/json.hpp"
#include "runner/events.hpp"
#include "tests/host/support/records.hpp"
#include "tests/host/support/report_samples.hpp"
#include "tests/host/support/scratch.hpp"
#include "verdict/judge.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

using State = Fault::State;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const TestResult passes{.name = "Suite.Works"};
const TestResult crashes{.name = "Suite.Works", .symptoms = {"SIGSEGV"}};

TestResult hangs_in(const char* call) {
  return {.name = "Suite.Works",
          .symptoms = {"timeout"},
          .stop = Stop{.call = call, .thread = "the main thread"}};
}

// Its case 7 is claimed by the fault.
TestResult sweep_failing(const std::vector<int>& sizes) {
  TestResult test{.name = "Suite.Works", .cases = Cases{.run = 9, .claimed = {{"f", 1}}}};
  std::vector<FailedCase> failed;
  failed.reserve(sizes.size());
  for (const int size : sizes) {
    failed.push_back({"routine=r n=" + std::to_string(size), "wrong-values"});
  }
  add_failed_cases(test, failed);
  return test;
}

class KnownFaults : public testing::Test {
 protected:
  void list(const std::string& fields) {
    entries = "- {summary: It breaks, reference: r, " + fields + "}\n";
  }

  cuconform::Run run_on(const char* libcuda, const TestResult& test) const {
    cuconform::Run run = green_run();
    run.machine.components["libcuda"] = libcuda;
    run.gpus[0].tests[0] = test;
    return judged(run);
  }

  // As it is read back.
  cuconform::Run judged(cuconform::Run run) const {
    Thresholds::load({scratch.write("f.yaml", "format: 1\nknown_issues:\n" + entries)}).apply(run);
    run = from_json_text<cuconform::Run>(to_json_text(run), "");
    judge(run);
    return run;
  }

  bool excused(const char* libcuda, const TestResult& test) const {
    return run_on(libcuda, test).verdict == Verdict::pass;
  }

  static State state_in(const cuconform::Run& run) { return run.gpus.at(0).faults.at(0).state; }

  static std::pair<Verdict, State> change(const cuconform::Run& before,
                                          const cuconform::Run& after) {
    const Comparison result = compare(before, after, "");
    return {result.verdict, result.gpus.at(0).faults.at(0).state};
  }

  Scratch scratch;
  std::string entries;
};

const std::string hang =
    "id: f, component: driver, tests: [Suite.Works], symptoms: [timeout in cudaFree]";
const std::string in_case_7 = "id: f, component: driver, cases: [{n: 7}], symptoms: [wrong-values]";

TEST_F(KnownFaults, HoldOnEveryLoadedReleaseBetweenTheirEnds) {
  list(hang + ", right_through: 580, fixed_in: 610.20");
  for (const char* unseen : {"581.1", "595.45.04", "610.19.9"}) {
    EXPECT_TRUE(excused(unseen, hangs_in("cudaFree"))) << unseen;
  }
  for (const char* right : {"575.1", "580.999", "610.20", "700.1"}) {
    EXPECT_FALSE(excused(right, hangs_in("cudaFree"))) << right;
    EXPECT_THAT(summary_of(run_on(right, hangs_in("cudaFree"))), HasSubstr("should not have it"));
  }
}

TEST_F(KnownFaults, ExcuseNoOtherSymptomOrCall) {
  list(hang);
  EXPECT_FALSE(excused("595.1", hangs_in("cudaMalloc")));
  EXPECT_FALSE(excused("595.1", crashes));
  TestResult both = hangs_in("cudaFree");
  both.symptoms.insert(both.symptoms.begin(), "wrong-values");
  EXPECT_FALSE(excused("595.1", both));
}

TEST_F(KnownFaults, EntryOfOneTestNeedsTheTestTheSymptomAndTheVersion) {
  list("test: Suite.Works, symptom: SIGSEGV, component: driver, from: 570.10, through: 580");
  EXPECT_TRUE(excused("570.10.1", crashes));
  EXPECT_TRUE(excused("580.178.04", crashes));
  EXPECT_FALSE(excused("570.9", crashes));
  EXPECT_FALSE(excused("581.1", crashes));
  EXPECT_FALSE(excused("580.1", {.name = "Suite.Works/more", .symptoms = {"SIGSEGV"}}));
  EXPECT_FALSE(excused("580.1", {.name = "Suite.Works", .symptoms = {"SIGSEGV", "timeout"}}));
  EXPECT_EQ(state_in(run_on("590.1", passes)), State::fixed);

  list("test: Suite.Works, symptom: timeout, component: cusparse, from: 12.6, through: 12.6");
  EXPECT_TRUE(excused("1.1", hangs_in("cudaFree"))) << "in any call";
  list("test: Suite.Works, symptom: wrong-values, component: runtime, from: 13, through: 13");
  EXPECT_TRUE(excused("1.1", sweep_failing({1, 2}))) << "in any case";
}

TEST_F(KnownFaults, AreFixedOnlyWhenAllTheirTestsPass) {
  list("id: f, component: driver, tests: [Suite.Works, Speed.IsWithinBounds], symptoms: [SIGSEGV]");
  EXPECT_EQ(state_in(run_on("595.1", passes)), State::fixed);
  EXPECT_EQ(state_in(run_on("595.1", crashes)), State::present);
  cuconform::Run filtered = green_run();
  filtered.gpus[0].tests.erase(filtered.gpus[0].tests.begin());
  EXPECT_EQ(state_in(judged(filtered)), State::undecided);
}

TEST_F(KnownFaults, LaterEntryOfAnIdReplacesTheEarlierInARecord) {
  list(in_case_7);
  const cuconform::Run run = run_on("595.1", sweep_failing({7}));
  EXPECT_EQ(run.verdict, Verdict::pass);
  list(in_case_7 + ", fixed_in: 595");
  EXPECT_EQ(judged(run).verdict, Verdict::fail);
}

TEST_F(KnownFaults, ExcuseAMetricUpToTheirFigure) {
  list("id: f, component: driver, metrics: {" + device_metric + ": {max: 140, unit: us}}");
  const auto at = [&](double value, bool strict = false) {
    cuconform::Run run = green_run();
    run.gpus[0].metrics[0].measured.value = value;
    run.strict = strict;
    return judged(run);
  };
  EXPECT_EQ(state_in(at(52)), State::fixed);
  EXPECT_EQ(state_in(at(140)), State::present);
  EXPECT_EQ(at(140).verdict, Verdict::pass);
  EXPECT_EQ(at(141).verdict, Verdict::fail);
  EXPECT_THAT(summary_of(at(140, true)), HasSubstr("FAIL  " + device_metric));
  EXPECT_EQ(change(at(52), at(130)), std::pair(Verdict::fail, State::is_new));
  EXPECT_EQ(change(at(130), at(130)), std::pair(Verdict::pass, State::present));
}

TEST_F(KnownFaults, ComparisonSortsThem) {
  list(hang + ", right_through: 580");
  const cuconform::Run right = run_on("580.1", passes);
  const cuconform::Run hanging = run_on("595.1", hangs_in("cudaFree"));
  EXPECT_EQ(change(right, hanging), std::pair(Verdict::fail, State::is_new));
  EXPECT_EQ(change(hanging, hanging), std::pair(Verdict::pass, State::present));
  EXPECT_EQ(change(hanging, right), std::pair(Verdict::pass, State::fixed));
  EXPECT_EQ(change(hanging, run_on("595.1", hangs_in("cudaMalloc"))).first, Verdict::fail);
  EXPECT_THAT(changes_of(right, hanging),
              AllOf(HasSubstr("1 new fault"), HasSubstr("timeout in cudaFree"),
                    HasSubstr("580.1 -> 595.1"), Not(HasSubstr("Tests that got worse"))));
}

TEST_F(KnownFaults, ComparisonGoesCaseByCase) {
  list(in_case_7);
  const auto verdict = [&](const std::vector<int>& before, const std::vector<int>& after) {
    return compare(run_on("580.1", sweep_failing(before)), run_on("595.1", sweep_failing(after)),
                   "")
        .verdict;
  };
  EXPECT_EQ(verdict({}, {7}), Verdict::fail);
  EXPECT_EQ(verdict({7}, {7}), Verdict::pass);
  EXPECT_EQ(verdict({7}, {7, 8}), Verdict::fail);
  EXPECT_EQ(verdict({8}, {8}), Verdict::pass);
  EXPECT_EQ(verdict({8}, {9}), Verdict::fail);
}

TEST_F(KnownFaults, ComparisonShowsAFaultByItsOwnCases) {
  list(in_case_7);
  TestResult both = sweep_failing({8, 7});
  both.cases->failed[0].message = "of another fault";
  both.cases->failed[1].message = "of this fault";
  EXPECT_THAT(changes_of(run_on("580.1", sweep_failing({8})), run_on("595.1", both)),
              HasSubstr("of this fault"));
}

TEST_F(KnownFaults, CaseThatPassedAndIsNoLongerTriedIsARegression) {
  list(in_case_7 + ", disruptive: true, right_through: 580");
  const cuconform::Run untried = run_on(
      "595.1",
      {.name = "Suite.Works", .cases = Cases{.run = 8, .not_tried = 1, .withheld = {{"f", 1}}}});
  EXPECT_EQ(change(run_on("580.1", sweep_failing({})), untried),
            std::pair(Verdict::fail, State::not_tried));
  EXPECT_EQ(compare(untried, untried, "").verdict, Verdict::pass);
  EXPECT_EQ(compare(untried, run_on("595.1", sweep_failing({7})), "").verdict, Verdict::pass);
}

TEST_F(KnownFaults, TestOfOnlyOneVersionIsListedAndIsNoRegression) {
  list(hang);
  const cuconform::Run before = run_on("580.1", passes);
  cuconform::Run after = before;
  after.version = "9.0.0";
  after.declarations[0].name = "Suite.IsNew";
  after.gpus[0].tests[0] = {.name = "Suite.IsNew", .symptoms = {"SIGSEGV"}};
  judge(after);
  EXPECT_THAT(changes_of(before, after),
              AllOf(testing::StartsWith("PASS"), HasSubstr("only cuconform 9.0.0 has it"),
                    HasSubstr("only cuconform 0.1.0 has it"), HasSubstr("red by its own")));
  after.version = before.version;
  EXPECT_EQ(compare(before, after, "").verdict, Verdict::fail);
}

TEST_F(KnownFaults, CompareTakesThresholds) {
  list(hang);
  cuconform::Run run = green_run();
  run.gpus[0].tests[0] = hangs_in("cudaFree");
  const std::string file = scratch.write("run.json", to_json_text(run));
  const std::string copy = scratch.write("copy.json", to_json_text(run));
  judged(run);
  EXPECT_THAT(run_cuconform({"compare", file, copy}).output, HasSubstr("red by its own"));
  EXPECT_THAT(run_cuconform({"compare", file, copy, "--thresholds", scratch / "f.yaml"}).output,
              Not(HasSubstr("red by its own")));
}

TEST(Identity, DriverIsTheLoadedLibraryAndARerunLoadsIt) {
  cuconform::Run run = green_run();
  run.machine.facts = {{"libcuda", "/new/libcuda.so.595.45.04"}, {"library_path", "/new"}};
  run.gpus[0].tests[0] = crashes;
  run = from_json_text<cuconform::Run>(to_json_text(run), "");
  judge(run);
  EXPECT_THAT(summary_of(run), AllOf(HasSubstr("driver 595.45.04 (kernel module 580.178.04)"),
                                     HasSubstr("LD_LIBRARY_PATH=/new")));
}

TEST(Events, OnlyThoseOfTheRunAreKept) {
  const auto answer = [](std::vector<std::string> xids, long long corrected) {
    return cuconform::Run{
        .xids = Xids{.messages = std::move(xids)},
        .gpus = {{.pci_address = "0000:01:00.0", .ecc_errors = EccErrors{corrected, 0}}}};
  };
  cuconform::Run run = green_run();
  add_events_since({}, answer({"[1] Xid 13"}, 5), run);
  EXPECT_FALSE(run.xids || run.gpus[0].ecc_errors) << "nothing is known of the start";
  add_events_since(answer({"[1] Xid 13"}, 5), answer({"[1] Xid 13", "[9] Xid 31"}, 7), run);
  EXPECT_THAT(summary_of(run),
              AllOf(HasSubstr("1 Xid message"), HasSubstr("[9] Xid 31"), HasSubstr("2 corrected")));
}

}  // namespace
}  // namespace cuconform
