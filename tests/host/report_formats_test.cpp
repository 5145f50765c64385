#include <gmock/gmock.h>

#include <cmath>

#include "report/compare/junit.hpp"
#include "report/compare/page.hpp"
#include "report/format/text.hpp"
#include "report/run/csv.hpp"
#include "report/run/graph_sweep.hpp"
#include "report/run/junit.hpp"
#include "report/run/markdown.hpp"
#include "report/run/page.hpp"
#include "report/run/prometheus.hpp"
#include "tests/host/support/records.hpp"
#include "tests/host/support/report_samples.hpp"
#include "verdict/judge.hpp"

namespace cuconform {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The element of the JUnit case with this name.
std::string case_named(const std::string& xml, const std::string& name) {
  const std::size_t start = xml.find(" name=\"" + name + '"');
  return start == std::string::npos ? ""
                                    : xml.substr(start, xml.find("</testcase>", start) - start);
}

std::string junit_of(Run run) {
  judge(run);
  return junit_report(run);
}

TEST(ReportFormats, HostileTextIsNeverMarkup) {
  const cuconform::Run before = uneventful_run(hostile_text);
  const cuconform::Run after = eventful_run(hostile_text);
  const Comparison result = compare(before, after, "before");
  for (const std::string& text :
       {run_page(after), junit_report(after), changes_page({before, after, result}),
        junit_report({before, after, result}), sweep_page({}, {{hostile_text, hostile_text}})}) {
    EXPECT_GT(occurrences(text, "&quot;q&quot; &#39;a&#39; &lt;script&gt;"), 0U);
    EXPECT_EQ(occurrences(text, "<script") + occurrences(text, "]]>"), 0U);
    EXPECT_TRUE(printable(text) == text);
  }
}

TEST(ReportFormats, HostileTextIsNeverMarkdown) {
  cuconform::Run run = eventful_run(hostile_text);
  // Without them there are no commands, which are set as code and need no escapes.
  run.declarations.clear();
  const std::string text = markdown_report(run);
  EXPECT_THAT(text, HasSubstr(R"(&amp; \[l\](u) \|\`c\`\\ )"));
  EXPECT_EQ(occurrences(text, "<script") + occurrences(text, "\nnext"), 0U);
  EXPECT_TRUE(printable(text) == text);
}

TEST(ReportFormats, CsvKeepsTextAsTextAndNumbersAsNumbers) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text("\t@x"), "' @x");
  EXPECT_EQ(csv_text("a-b, \"c\"\nd"), R"("a-b, ""c"" d")");
  EXPECT_THAT(csv_report(green_run()),
              HasSubstr("\nnode1,2026-03-01T09:30:00Z,0,Test GPU,GPU-0,metric,copy.h2d.64MiB,pass,,"
                        "54,GB/s,,21,,,test.yaml:5\n"));
  const std::string csv = csv_report(eventful_run(hostile_text));
  EXPECT_EQ(occurrences(csv, "\n"), occurrences(csv, "\n\"'=1+1,\"\"q\"\"") + 1);
  EXPECT_EQ(occurrences(csv, ",=") + occurrences(csv, "\"="), 0U);
}

TEST(ReportFormats, PrometheusHasVerdictValuesAndBounds) {
  const std::string labels = R"({gpu="0",metric="copy.h2d.64MiB",unit="GB/s"})";
  EXPECT_THAT(prometheus_report(green_run()),
              AllOf(HasSubstr("\ncuconform_run_passed 1\n"),
                    HasSubstr("\ncuconform_run_start_timestamp_seconds 1772357400\n"),
                    HasSubstr("cuconform_metric_value" + labels + " 54\n"),
                    HasSubstr("cuconform_metric_min" + labels + " 21\n")));
  EXPECT_THAT(prometheus_report(eventful_run(hostile_text)),
              AllOf(HasSubstr("\ncuconform_run_passed 0\n"), HasSubstr(R"(host="=1+1,\"q\" )"),
                    Not(HasSubstr("\nnext"))));
}

TEST(ReportFormats, JunitPassesOnlyWhatPassed) {
  cuconform::Run run = eventful_run("odd");
  run.declarations.push_back({.name = "Suite.LeftOut"});
  run.gpus[0].tests.push_back({.name = "Suite.Lost", .symptoms = {std::string(symptom::not_run)}});
  const std::string xml = junit_of(run);
  for (const auto& [name, element] : Fields{{"Machine", "<failure"},
                                            {"Suite.Works", "<skipped"},
                                            {"Suite.Known", "<skipped"},
                                            {"Suite.LeftOut", "<skipped"},
                                            {"Suite.Lost", "<failure"},
                                            {"Speed.IsWithinBounds", "<failure"},
                                            {host_metric, "<error type=\"inconclusive\""},
                                            {device_metric, "<failure"},
                                            {device_metric, R"(name="value" value="150")"}}) {
    EXPECT_THAT(case_named(xml, name), HasSubstr(element)) << name;
  }
  run.strict = true;
  EXPECT_THAT(case_named(junit_of(run), "Suite.Known"), HasSubstr("<failure"));
}

TEST(ReportFormats, JunitIsRedWhenNothingRanOrTheRunWasCutShort) {
  cuconform::Run run = green_run();
  EXPECT_THAT(junit_of(run),
              HasSubstr(R"("cuconform" tests="6" failures="0" errors="0" skipped="0")"));
  run.finished = false;
  EXPECT_THAT(junit_of(run), HasSubstr("<failure"));
  EXPECT_THAT(junit_of({.finished = true}), HasSubstr("<failure"));
}

TEST(ReportFormats, JunitOfAComparisonFailsWhatGotWorse) {
  const cuconform::Run before = uneventful_run("odd");
  cuconform::Run after = eventful_run("odd");
  after.gpus.pop_back();
  const std::string xml = junit_report({before, after, compare(before, after, "before")});
  EXPECT_THAT(case_named(xml, device_metric), HasSubstr("<failure"));
  EXPECT_THAT(case_named(xml, "Present"), HasSubstr("<failure"));
  EXPECT_THAT(case_named(xml, "Speed.IsWithinBounds"), testing::EndsWith(R"(time="0.000">)"));
  const std::string same = junit_report({after, after, compare(after, after, "before")});
  EXPECT_THAT(case_named(same, "odd"), HasSubstr("<skipped message=\"fail -&gt; fail"));
}

TEST(ReportFormats, PageDrawsNoAbsurdFigure) {
  for (const double value : {0.0, -1.0, 1e-320, 1e308, HUGE_VAL, std::nan("")}) {
    cuconform::Run run = uneventful_run("odd");
    for (MetricResult& metric : run.gpus[0].metrics) {
      metric.measured = {.value = value, .relative = value, .samples = {value, 1}};
    }
    judge(run);
    const std::string page = run_page(run);
    EXPECT_EQ(occurrences(page, "Mnan") + occurrences(page, "M-") + occurrences(page, ",nan"), 0U);
  }
}

TEST(ReportFormats, SweepLeavesAbsentTimesEmpty) {
  const SweepRow row{25, 4, true, {1, 2, 3, 4, 5, 6, std::nullopt, 1, 9.5, 0.25, 11, 12, 0}};
  EXPECT_EQ(sweep_csv_row(row),
            "25,4,1,1.000,2.000,3.000,4.000,5.000,6.000,,1,9.500,0.25,11.000,12.000,0\n");
  EXPECT_THAT(sweep_csv_header(), testing::StartsWith("length,width,single_entry,capture_us,"));
  EXPECT_EQ(occurrences(sweep_csv_header(), ","), occurrences(sweep_csv_row(row), ","));
  const std::string page = sweep_page({row}, {});
  EXPECT_THAT(page, AllOf(HasSubstr("latch expired"), HasSubstr(">101<")));
  EXPECT_EQ(occurrences(page, "<figure>"), 3U);
}

}  // namespace
}  // namespace cuconform
