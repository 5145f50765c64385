#include "report/format/junit_xml.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/format/html.hpp"
#include "report/format/text.hpp"

namespace cuconform {
namespace {

std::string attribute(std::string_view name, std::string_view text) {
  return fmt::format(" {}=\"{}\"", name, escape_markup(one_line(text)));
}

std::string time_attribute(double seconds) {
  return fmt::format(" time=\"{:.3f}\"", std::isfinite(seconds) ? seconds : 0);
}

struct Totals {
  int tests = 0;
  int failures = 0;
  int errors = 0;
  int skipped = 0;
  double seconds = 0;

  void add(const JunitCase& each) {
    ++tests;
    seconds += each.seconds;
    if (each.verdict != Verdict::pass) {
      ++(each.verdict == Verdict::fail ? failures : is_red(each.verdict) ? errors : skipped);
    }
  }

  std::string attributes() const {
    return fmt::format(R"( tests="{}" failures="{}" errors="{}" skipped="{}"{})", tests, failures,
                       errors, skipped, time_attribute(seconds));
  }
};

std::string properties_xml(const Fields& properties) {
  std::string xml;
  for (const auto& [name, value] : properties) {
    if (!value.empty()) {
      xml += fmt::format("<property{}{}/>", attribute("name", name), attribute("value", value));
    }
  }
  return xml.empty() ? "" : "<properties>" + xml + "</properties>";
}

std::string outcome_xml(const JunitCase& each) {
  const std::string details = escape_markup(each.details);
  if (each.verdict == Verdict::pass) {
    // GitLab shows this, and no properties.
    return details.empty() ? "" : "<system-out>" + details + "</system-out>";
  }
  const std::string message = attribute("message", each.message.substr(0, each.message.find('\n')));
  if (!is_red(each.verdict)) {
    return fmt::format("<skipped{}/>", message);
  }
  return fmt::format("<{0}{1}{2}>{3}</{0}>", each.verdict == Verdict::fail ? "failure" : "error",
                     attribute("type", to_string(each.verdict)), message, details);
}

}  // namespace

std::string junit_xml(const std::vector<JunitSuite>& suites, const Run& run) {
  Totals of_all;
  std::string xml;
  for (const JunitSuite& suite : suites) {
    Totals totals;
    std::string cases;
    for (const JunitCase& each : suite.cases) {
      totals.add(each);
      of_all.add(each);
      cases += fmt::format("    <testcase{}{}{}>{}{}</testcase>\n",
                           attribute("classname", each.classname), attribute("name", each.name),
                           time_attribute(each.seconds), properties_xml(each.properties),
                           outcome_xml(each));
    }
    xml += fmt::format("  <testsuite{}{}{}{}>{}\n{}  </testsuite>\n", attribute("name", suite.name),
                       totals.attributes(), attribute("hostname", run.machine.hostname),
                       run.started.empty() ? "" : attribute("timestamp", run.started),
                       properties_xml(suite.properties), cases);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"cuconform\"{}>\n{}</testsuites>\n",
      of_all.attributes(), xml);
}

}  // namespace cuconform
