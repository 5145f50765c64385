// The words for faults, in a run and in a comparison.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "report/format/content.hpp"

namespace cuconform {

// "1 new, 14 still present, 2 fixed". Empty if none is worth telling.
std::string count_faults(const std::vector<Fault>& faults);

// Its summary, with the call of a hang or a crash, and how widely it shows.
std::string title_of(const Fault& fault);

// Its symptoms, tests, entry and reference.
Fields fault_details(const Fault& fault, std::size_t most_tests);

// A field for each state, with a line for each fault. Of the new ones, at most `most_new`.
Fields fault_digest(const std::vector<Fault>& faults, std::size_t most_new);

// A field for each fault, with its details.
Fields fault_fields(const std::vector<Fault>& faults);

// A fold for each fault; markup.
std::string faults_html(const std::vector<Fault>& faults);

}  // namespace cuconform
