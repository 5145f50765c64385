// The reports of a hostile record, read by the programs that they are meant for.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "report/compare/junit.hpp"
#include "report/compare/page.hpp"
#include "report/format/text.hpp"
#include "report/run/graph_sweep.hpp"
#include "report/run/junit.hpp"
#include "report/run/page.hpp"
#include "report/run/prometheus.hpp"
#include "tests/host/support/report_samples.hpp"
#include "tests/host/support/scratch.hpp"

namespace cuconform {
namespace {

using testing::HasSubstr;

// A report has no scripts, so a page around it takes the measurements, at a phone's width.
constexpr const char* measuring_page = R"html(<!DOCTYPE html>
<script>
function measure(frame) {
  const page = frame.contentDocument;
  page.querySelectorAll('details').forEach(it => it.open = true);
  const root = page.documentElement;
  const red = parseInt(getComputedStyle(page.body).backgroundColor.slice(4));
  document.body.textContent = [
    page.querySelector('h1').textContent,
    red < 128 ? 'dark' : 'light',
    'overflow ' + (root.scrollWidth - root.clientWidth),
    'foreign ' + page.querySelectorAll('script, [src], [href]:not([href^="#"])').length,
    page.body.textContent.includes('alert(1)</' + 'script>') ? 'text kept' : 'text lost',
    page.querySelector('svg').getBoundingClientRect().height > 0 ? 'drawn' : 'blank'].join(', ');
}
</script>
<iframe src="report.html" width="360" height="640" onload="measure(this)"></iframe>
)html";

class Readers : public testing::Test {
 protected:
  std::string in_chromium(const std::string& page, bool dark) const {
    scratch.write("report.html", page);
    Command command{{CHROMIUM, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                     "--disable-background-networking", "--disable-component-update",
                     "--disable-sync", "--allow-file-access-from-files", "--dump-dom",
                     "--user-data-dir=" + (scratch / "profile").string(),
                     fmt::format("--blink-settings=preferredColorScheme={}", dark ? 0 : 1),
                     "file://" + scratch.write("measure.html", measuring_page).string()}};
    if (::geteuid() == 0) {
      command.arguments.emplace_back("--no-sandbox");
    }
    const Ending ending = run_process(command, 200);
    EXPECT_TRUE(ending.succeeded()) << ending.errors;
    return ending.output;
  }

  std::string in_xmllint(const std::string& xml, const std::string& query) const {
    const Ending ending =
        run_process({{XMLLINT, "--nonet", "--xpath", query, scratch.write("file.xml", xml)}}, 60);
    EXPECT_TRUE(ending.succeeded()) << ending.errors;
    return ending.output.substr(0, ending.output.find('\n'));
  }

  Scratch scratch;
  cuconform::Run before = uneventful_run(hostile_text);
  cuconform::Run after = eventful_run(hostile_text);
  Comparison result = compare(before, after, "before");
};

const std::string sound = "overflow 0, foreign 0, text kept, drawn";

TEST_F(Readers, ChromiumShowsARunOnAPhoneLightAndDark) {
  EXPECT_THAT(in_chromium(run_page(before), false), HasSubstr("PASS, light, " + sound));
  EXPECT_THAT(in_chromium(run_page(after), true), HasSubstr("FAIL, dark, " + sound));
}

TEST_F(Readers, ChromiumShowsAComparison) {
  EXPECT_THAT(in_chromium(changes_page({before, after, result}), false),
              HasSubstr("FAIL, light, " + sound));
}

TEST_F(Readers, ChromiumShowsASweep) {
  const std::string page =
      sweep_page({{10, 1, false, {5, 9}}, {20, 1, false, {8, 17}}}, {{"GPU", hostile_text}});
  EXPECT_THAT(in_chromium(page, false), HasSubstr("against size, light, " + sound));
}

TEST_F(Readers, JunitIsWellFormedAndItsTotalsAreTrue) {
  for (const std::string& xml : {junit_report(after), junit_report({before, after, result})}) {
    EXPECT_EQ(in_xmllint(xml, "string(//testsuite/@hostname)"), one_line(hostile_text));
    EXPECT_EQ(in_xmllint(xml,
                         "/*/@tests = count(//testcase) and /*/@failures = count(//failure) and "
                         "/*/@errors = count(//error) and /*/@skipped = count(//skipped)"),
              "true");
  }
}

TEST_F(Readers, PromtoolAcceptsTheGauges) {
  const auto check = [&](const std::string& text) {
    return run_process(
        {{"sh", "-c", R"("$0" check metrics <"$1")", PROMTOOL, scratch.write("run.prom", text)}},
        60);
  };
  const Ending ending = check(prometheus_report(after));
  EXPECT_TRUE(ending.succeeded()) << ending.output << ending.errors;
  EXPECT_FALSE(check("gauge{label=\"a\"b\"} 1\n").succeeded());
}

}  // namespace
}  // namespace cuconform
