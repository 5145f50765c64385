#include "compare/test_changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "record/failures.hpp"
#include "verdict/fault_tally.hpp"
#include "verdict/judge.hpp"

namespace cuconform {
namespace {

using State = Fault::State;

bool same_suite(const GpuPair& pair) { return pair.earlier_run.version == pair.later_run.version; }

// A run's version of cuconform lacks the test.
bool is_foreign(const GpuPair& pair, const Run& run, const std::string& test) {
  return !same_suite(pair) && !run.declarations.empty() &&
         find_named(run.declarations, test) == nullptr;
}

// Either run may have been judged by other entries, so the fault is also looked for in its tests.
State earlier_state(const GpuPair& pair, const Fault& fault) {
  if (const Fault* then = find_fault(pair.before.faults, fault.id)) {
    return then->state;
  }
  State state = State::undecided;
  for (const std::string& name :
       fault.listing ? fault.listing->tests : std::vector<std::string>()) {
    if (const TestResult* then = find_named(pair.before.tests, name)) {
      if (!then->symptoms.empty()) {
        return State::present;
      }
      state = then->unsupported.empty() ? State::absent : state;
    }
  }
  return state;
}

bool was_right(const GpuPair& pair, const Fault& fault) {
  return earlier_state(pair, fault) <= State::fixed;
}

bool failed_so(const TestResult& then, const FailedCase& failure) {
  return std::ranges::any_of(failures_of(then), [&](const FailedCase& it) {
    const bool same_call = !it.stop || !failure.stop || it.stop->call == failure.stop->call;
    // A record of 0.1.0 does not name a sweep's cases.
    return it.symptom == failure.symptom && same_call && (it.name == failure.name || !then.cases);
  });
}

bool is_regression(const GpuPair& pair, const TestResult& then, const TestResult& now,
                   const FailedCase& failure) {
  if (failed_so(then, failure)) {
    return false;
  }
  const Fault* fault = find_fault(pair.after.faults, failure.fault_id);
  if (failure.name.empty() || fault == nullptr) {
    // A known fault may be listed with several symptoms, and show any of them.
    const bool was_untried = then.cases && then.cases->run == 0;
    return own_verdict(now) != Verdict::known_issue ||
           (own_verdict(then) != Verdict::known_issue && !was_untried);
  }
  // A listed fault may show in other cases than before, and another version may run other cases.
  const State before = earlier_state(pair, *fault);
  return before <= State::fixed || (before == State::undecided && same_suite(pair));
}

std::optional<TestChange> compare_test(const GpuPair& pair, const TestResult& now) {
  const TestResult* then = find_named(pair.before.tests, now.name);
  TestChange change{.name = now.name,
                    .after = own_verdict(now),
                    .reason = now.symptoms.empty() ? now.unsupported : now.message};
  if (then == nullptr && is_foreign(pair, pair.earlier_run, now.name)) {
    change.reason = "only cuconform " + pair.later_run.version + " has it";
    return change;
  }
  if (then == nullptr) {
    change.verdict = *change.after;
    return is_red(change.verdict) ? std::optional(change) : std::nullopt;
  }
  change.before = own_verdict(*then);
  const CountsByFault withheld = now.cases ? now.cases->withheld : CountsByFault();
  bool worse =
      change.after == Verdict::unsupported && change.before != change.after && withheld.empty();
  for (const auto& [id, count] : withheld) {
    const Fault* fault = find_fault(pair.after.faults, id);
    worse |= fault != nullptr && was_right(pair, *fault);
  }
  for (const FailedCase& failure : failures_of(now)) {
    if (!worse && is_regression(pair, *then, now, failure)) {
      worse = true;
      change.reason =
          failure.name.empty() ? now.message : fmt::format("{}: {}", failure.name, failure.message);
    }
  }
  if (worse) {
    change.verdict = change.after == Verdict::inconclusive ? Verdict::inconclusive : Verdict::fail;
  }
  const bool unremarkable = change.before == change.after && !is_red(*change.after) && !worse;
  return unremarkable ? std::nullopt : std::optional(change);
}

// Whether it is for this fault that one of its tests got worse.
bool made_a_test_worse(const GpuPair& pair, const Fault& fault) {
  return std::ranges::any_of(fault.shown_by, [&](const std::string& name) {
    const TestResult* then = find_named(pair.before.tests, name);
    const TestResult* now = find_named(pair.after.tests, name);
    if (then == nullptr || now == nullptr) {
      return now != nullptr && is_red(own_verdict(*now)) &&
             !is_foreign(pair, pair.earlier_run, name);
    }
    return std::ranges::any_of(failures_of(*now), [&](const FailedCase& failure) {
      return fault_id_of(*now, failure) == fault.id && is_regression(pair, *then, *now, failure);
    });
  });
}

// Nothing if there is nothing to tell.
std::optional<State> change_of(const GpuPair& pair, const Fault& fault) {
  const State before = earlier_state(pair, fault);
  if (fault.state >= State::present) {
    return was_right(pair, fault) || made_a_test_worse(pair, fault) ? State::is_new
                                                                    : State::present;
  }
  if (fault.state <= State::fixed && before >= State::not_tried) {
    return State::fixed;
  }
  return fault.state == State::not_tried && was_right(pair, fault) ? std::optional(State::not_tried)
                                                                   : std::nullopt;
}

// Of a fault of the earlier run that the later one does not know.
bool is_gone(const GpuPair& pair, const Fault& fault, const std::vector<Fault>& told) {
  const auto shares_a_test = [&](const Fault& other) {
    return other.state == State::fixed &&
           std::ranges::find_first_of(other.shown_by, fault.shown_by) != other.shown_by.end();
  };
  return fault.state >= State::present && find_fault(pair.after.faults, fault.id) == nullptr &&
         std::ranges::none_of(told, shares_a_test) &&
         std::ranges::all_of(fault.shown_by, [&](const std::string& name) {
           const TestResult* now = find_named(pair.after.tests, name);
           return now != nullptr && own_verdict(*now) == Verdict::pass;
         });
}

}  // namespace

bool was_left_out(const std::string& test, const Gpu& gpu, const Run& run) {
  return find_named(gpu.tests, test) == nullptr && find_named(run.declarations, test) != nullptr;
}

std::pair<Verdict, std::string> on_vanished(const GpuPair& pair, const std::string& test) {
  if (is_foreign(pair, pair.later_run, test)) {
    return {Verdict::pass, "only cuconform " + pair.earlier_run.version + " has it"};
  }
  if (was_left_out(test, pair.after, pair.later_run) && pair.after.problems.empty()) {
    return {Verdict::inconclusive, "the later run's filter left it out"};
  }
  return {Verdict::fail, "it is missing from the later run"};
}

std::vector<TestChange> compare_tests(const GpuPair& pair) {
  std::vector<TestChange> changes;
  for (const TestResult& test : pair.before.tests) {
    if (find_named(pair.after.tests, test.name) == nullptr) {
      const auto [verdict, reason] = on_vanished(pair, test.name);
      changes.push_back({test.name, own_verdict(test), std::nullopt, verdict, reason});
    }
  }
  for (const TestResult& test : pair.after.tests) {
    if (const std::optional<TestChange> change = compare_test(pair, test)) {
      changes.push_back(*change);
    }
  }
  std::ranges::stable_sort(changes, std::greater(), &TestChange::verdict);
  return changes;
}

std::vector<Fault> compare_faults(const GpuPair& pair, std::vector<TestChange>& tests) {
  std::vector<Fault> faults;
  const auto tell = [&](Fault fault, State state) {
    fault.state = state;
    faults.push_back(std::move(fault));
  };
  for (const Fault& fault : pair.after.faults) {
    if (const std::optional<State> state = change_of(pair, fault)) {
      tell(fault, *state);
    }
  }
  for (const Fault& fault : pair.before.faults) {
    if (is_gone(pair, fault, faults)) {
      tell(fault, State::fixed);
    }
  }
  for (TestChange& test : tests) {
    const auto accounts_for_it = [&](const Fault& fault) {
      const bool is_worse = fault.state == State::is_new || fault.state == State::not_tried;
      return std::ranges::count(fault.shown_by, test.name) > 0 &&
             (is_worse || !is_red(test.verdict));
    };
    test.told_by_faults =
        test.before && test.after &&
        (std::ranges::any_of(faults, accounts_for_it) ||
         (!is_red(test.verdict) && std::ranges::any_of(pair.after.faults, accounts_for_it)));
  }
  return faults;
}

}  // namespace cuconform
