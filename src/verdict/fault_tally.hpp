// Sorts what failed, and what did not, by fault.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

// Gives each listed fault its state, and adds a new one for each kind of failure that none accounts
// for. The GPU's tests and metrics must have their verdicts.
void tally_faults(Gpu& gpu, const std::vector<Declaration>& declarations);

// The id of the fault that a failure belongs to, listed or not.
std::string fault_id_of(const TestResult& test, const FailedCase& failure);

}  // namespace cuconform
