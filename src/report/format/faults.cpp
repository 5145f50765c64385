#include "report/format/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/format/html.hpp"
#include "report/format/phrases.hpp"
#include "report/format/text.hpp"

namespace cuconform {
namespace {

using State = Fault::State;

struct Wording {
  State state;
  const char* label;
  const char* word;
  Verdict colour;
};

// In the order of what they mean to someone who must decide.
constexpr std::array<Wording, 4> wordings{
    {{State::is_new, "New", "new", Verdict::fail},
     {State::fixed, "Fixed", "fixed", Verdict::pass},
     {State::present, "Still present", "still present", Verdict::known_issue},
     {State::not_tried, "Not tried", "not tried", Verdict::unsupported}}};

void for_each_told(const std::vector<Fault>& faults, const auto& take) {
  for (const Wording& wording : wordings) {
    for (const Fault& fault : faults) {
      if (fault.state == wording.state) {
        take(wording, fault);
      }
    }
  }
}

}  // namespace

std::string count_faults(const std::vector<Fault>& faults) {
  const auto count = [&](State state) { return std::ranges::count(faults, state, &Fault::state); };
  if (std::ranges::none_of(wordings, [&](const Wording& it) { return count(it.state) > 0; })) {
    return {};
  }
  return fmt::format(
      "{} new, {} still present, {} fixed{}", count(State::is_new), count(State::present),
      count(State::fixed),
      count(State::not_tried) == 0 ? "" : fmt::format(", {} not tried", count(State::not_tried)));
}

std::string title_of(const Fault& fault) {
  if (fault.state != State::is_new) {
    return fault.summary;
  }
  const bool listed = !fault.file.empty();
  return fmt::format(
      "{} ({})", fault.summary,
      joined({listed ? joined(fault.symptoms) : "",
              fault.shown_by.size() > 1 ? counted(fault.shown_by.size(), "test") : "1 test",
              fault.failed_cases > 1 ? counted(fault.failed_cases, "case") : "",
              fault.listing && fault.listing->release != Listing::Release::affected
                  ? "this release should not have it"
                  : ""},
             "; "));
}

Fields fault_details(const Fault& fault, std::size_t most_tests) {
  return {
      {"Symptom", joined(fault.symptoms)},
      {"Tests", first_of(fault.shown_by, most_tests)},
      {"Failed cases", fault.failed_cases == 0 ? "" : std::to_string(fault.failed_cases)},
      {"Entry", joined({fault.id == fault.summary ? "" : fault.id, place(fault.file, fault.line)})},
      {"Reference", fault.reference}};
}

Fields fault_digest(const std::vector<Fault>& faults, std::size_t most_new) {
  Fields fields;
  for (const Wording& wording : wordings) {
    std::vector<std::string> lines;
    for (const Fault& fault : faults) {
      if (fault.state == wording.state) {
        lines.push_back("- " + title_of(fault));
      }
    }
    fields.push_back(
        {wording.label,
         first_of(lines, wording.state == State::is_new ? most_new : unlimited, "\n")});
  }
  return fields;
}

Fields fault_fields(const std::vector<Fault>& faults) {
  Fields fields;
  for_each_told(faults, [&](const Wording& wording, const Fault& fault) {
    std::string text = title_of(fault);
    for (const Field& detail : fault_details(fault, unlimited)) {
      text += prefixed("\n- " + detail.label + ": ", detail.text);
    }
    fields.push_back({wording.label, text});
  });
  return fields;
}

std::string faults_html(const std::vector<Fault>& faults) {
  std::string html;
  for_each_told(faults, [&](const Wording& wording, const Fault& fault) {
    html += html_fold(html_badge(wording.colour, wording.word) + escape_markup(title_of(fault)),
                      html_box(html_fields(fault_details(fault, unlimited))),
                      fault.state == State::is_new);
  });
  return html;
}

}  // namespace cuconform
