#include "compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compare/disturbances.hpp"
#include "compare/drift.hpp"
#include "metrics/interference.hpp"
#include "record/components.hpp"
#include "record/link.hpp"
#include "record/status.hpp"
#include "verdict/judge.hpp"

namespace cuconform {
namespace {

std::vector<FactChange> changed(std::vector<FactChange> facts) {
  std::erase_if(facts, [](const FactChange& it) { return it.before == it.after; });
  for (FactChange& fact : facts) {
    for (std::string* text : {&fact.before, &fact.after}) {
      *text = text->empty() ? "unknown" : *text;
    }
  }
  return facts;
}

std::vector<FactChange> changed_facts(const Run& before, const Run& after) {
  const auto fact = [&](const char* name, std::string Machine::* member) {
    return FactChange{name, before.machine.*member, after.machine.*member};
  };
  const auto other_fact = [&](const char* name) {
    return FactChange{name, fact_in(before.machine.facts, name),
                      fact_in(after.machine.facts, name)};
  };
  std::vector<FactChange> facts{fact("driver", &Machine::driver), other_fact("libcuda"),
                                fact("toolkit", &Machine::runtime)};
  for (const auto& [name, title] : tested_libraries()) {
    facts.push_back(
        {title, fact_in(before.machine.components, name), fact_in(after.machine.components, name)});
  }
  facts.insert(facts.end(), {fact("kernel", &Machine::kernel),
                             fact("CPU", &Machine::cpu),
                             fact("host", &Machine::hostname),
                             {"cuconform", before.version, after.version},
                             other_fact("build")});
  return changed(facts);
}

std::vector<FactChange> changed_facts(const Gpu& before, const Gpu& after) {
  return changed(
      {{"GPU", before.name, after.name},
       {"UUID", before.uuid, after.uuid},
       {"VBIOS", fact_in(before.facts, "vbios"), fact_in(after.facts, "vbios")},
       {"link", to_string(before.link), to_string(after.link)},
       {"power limit", fact_in(before.facts, "power_limit"), fact_in(after.facts, "power_limit")}});
}

void note(const std::optional<Interference>& seen, MetricResult& metric) {
  if (seen) {
    metric.measured.interference.push_back(*seen);
  }
}

// One GPU in the two runs.
class Pairing {
 public:
  Pairing(const Gpu& before, const Gpu& after, const Run& later_run, Fit fit)
      : before_(before), after_(after), later_run_(later_run), fit_(fit) {}

  std::vector<TestChange> tests() const {
    std::vector<TestChange> changes;
    for (const TestResult& test : before_.tests) {
      if (find_named(after_.tests, test.name) == nullptr) {
        const auto [verdict, reason] = on_vanished(test.name);
        changes.push_back({test.name, own_verdict(test), std::nullopt, verdict, reason});
      }
    }
    for (const TestResult& test : after_.tests) {
      if (const std::optional<TestChange> change = compare_test(test)) {
        changes.push_back(*change);
      }
    }
    std::ranges::stable_sort(changes, std::greater(), &TestChange::verdict);
    return changes;
  }

  std::vector<MetricChange> metrics() const {
    std::vector<MetricChange> changes;
    for (const MetricResult& metric : before_.metrics) {
      if (!metric.informational && metric.unsupported.empty()) {
        changes.push_back(compare_metric(metric));
      }
    }
    std::ranges::stable_sort(changes, std::greater(), [](const MetricChange& it) {
      return std::pair(it.verdict, std::abs(std::log1p(it.worse_by)));
    });
    return changes;
  }

 private:
  std::pair<Verdict, std::string> on_vanished(const std::string& test) const {
    if (find_named(after_.tests, test) == nullptr &&
        find_named(later_run_.declarations, test) != nullptr && after_.problems.empty()) {
      return {Verdict::inconclusive, "the later run's filter left it out"};
    }
    return {Verdict::fail, "it is missing from the later run"};
  }

  std::optional<TestChange> compare_test(const TestResult& now) const {
    const TestResult* then = find_named(before_.tests, now.name);
    TestChange change{.name = now.name,
                      .after = own_verdict(now),
                      .reason = now.symptoms.empty() ? now.unsupported : now.message};
    if (then == nullptr) {
      change.verdict = *change.after;
      return is_red(change.verdict) ? std::optional(change) : std::nullopt;
    }
    change.before = own_verdict(*then);
    const bool ran_before = change.before != Verdict::unsupported;
    // A known fault may be listed with several symptoms, and show any of them.
    const bool still_known = change.before == Verdict::known_issue && change.after == change.before;
    const bool fails_anew = !now.symptoms.empty() && now.symptoms != then->symptoms && !still_known;
    if (change.after == Verdict::unsupported ? ran_before : fails_anew) {
      change.verdict =
          change.after == Verdict::inconclusive ? Verdict::inconclusive : Verdict::fail;
    }
    const bool unremarkable =
        change.before == change.after && !is_red(*change.after) && !is_red(change.verdict);
    return unremarkable ? std::nullopt : std::optional(change);
  }

  MetricChange compare_metric(const MetricResult& then) const {
    MetricChange change{.name = then.name, .unit = then.unit, .before = then.measured.value};
    const MetricResult* now = find_named(after_.metrics, then.name);
    const Metric* declared = find_metric(then.name);
    if (now == nullptr) {
      std::tie(change.verdict, change.reason) = on_vanished(then.test);
    } else if (!now->unsupported.empty()) {
      change.verdict = Verdict::fail;
      change.reason = "it is now unsupported: " + now->unsupported;
    } else if (declared == nullptr || !has_figure(then)) {
      change.after = now->measured.value;
      change.verdict = Verdict::inconclusive;
      change.reason = declared == nullptr ? "this cuconform does not know the metric"
                                          : "the earlier run has no value for it";
    } else {
      judge_on_baseline(*declared, then, *now, change);
    }
    return change;
  }

  void judge_on_baseline(const Metric& declared, MetricResult then, MetricResult now,
                         MetricChange& change) const {
    // Where an envelope has no bound, the later run's own still holds.
    if (const std::optional<Bound> bound = derive_bound(declared, {then.measured}, fit_)) {
      now.bound = bound;
    }
    note(link_before_, then);
    note(link_after_, now);
    if (fit_ == Fit::baseline) {
      note(slower_cores(declared, then.measured, now.measured), now);
      note(busy_host_of_link(declared, then.measured, now.measured, after_), now);
      note(drift_after_.explains(declared, then.measured, now.measured), now);
      note(drift_before_.may_hide(declared, then.measured, now.measured), then);
    }
    judge(now);
    change.after = now.measured.value;
    change.verdict = now.verdict;
    change.reason = now.reason;
    if (now.verdict == Verdict::inconclusive) {
      change.reason += "; " + relevant_interference(now, now.measured).front().evidence;
    }
    // A disturbed earlier figure can be wrong either way. A shared link has widened the margin
    // instead: that leaves open what lies beyond it, and a loss that only it would let through.
    const bool open_on_shared_link = change.verdict == Verdict::fail ||
                                     (change.verdict == Verdict::pass && fit_ == Fit::baseline &&
                                      !comes_near(declared, then.measured, now.measured));
    for (const Interference& seen : relevant_interference(then, then.measured)) {
      if (seen.kind != Interference::Kind::link || open_on_shared_link) {
        change.verdict = Verdict::inconclusive;
        change.reason = "the earlier run was disturbed: " + seen.evidence;
      }
    }
    if (!has_figure(now) || !now.bound) {
      return;
    }
    if (change.verdict == Verdict::fail && fit_ == Fit::baseline) {
      if (const auto doubt = declared.is_ratio()
                                 ? doubt_about_worse_ratio(declared, before_, after_)
                                 : doubt_about_slower_call(declared, then.measured, now.measured)) {
        change.verdict = Verdict::inconclusive;
        change.reason += "; " + *doubt;
      }
    }
    change.relative = now.bound->max_relative && now.measured.relative && then.measured.relative;
    const double base = change.relative ? *then.measured.relative : *change.before;
    const auto worse_by = [&](double figure) { return declared.worse_factor(base, figure) - 1; };
    const Bound& bound = *now.bound;
    const std::optional<double>& raw_limit =
        declared.better == Better::lower ? bound.max : bound.min;
    change.worse_by = worse_by(change.relative ? *now.measured.relative : *change.after);
    change.margin = worse_by(change.relative ? *bound.max_relative : raw_limit.value_or(base));
  }

  const Gpu& before_;
  const Gpu& after_;
  const Run& later_run_;
  Fit fit_;
  std::optional<Interference> link_before_ = shared_link_in(before_);
  std::optional<Interference> link_after_ = shared_link_in(after_);
  Drift drift_before_{before_};
  Drift drift_after_{after_};
};

const Gpu* with_uuid(const Run& run, const std::string& uuid) {
  const auto found = std::ranges::find(run.gpus, uuid, &Gpu::uuid);
  return found == run.gpus.end() ? nullptr : &*found;
}

GpuComparison identify(const Gpu& gpu) {
  return {.index = gpu.index, .name = gpu.name, .uuid = gpu.uuid, .pci_address = gpu.pci_address};
}

GpuComparison compare_gpus(const Gpu& before, const Gpu& after, const Run& earlier_run,
                           const Run& later_run) {
  const bool same_cpu = earlier_run.machine.cpu == later_run.machine.cpu;
  GpuComparison result = identify(before);
  result.fit = same_cpu && before.uuid == after.uuid ? Fit::baseline : Fit::envelope;
  result.facts = changed_facts(before, after);
  result.problems = after.problems;
  const Pairing pairing(before, after, later_run, result.fit);
  result.tests = pairing.tests();
  result.metrics = pairing.metrics();
  result.verdict =
      std::max({after.problems.empty() ? Verdict::pass : Verdict::fail,
                result.tests.empty() ? Verdict::pass : result.tests.front().verdict,
                result.metrics.empty() ? Verdict::pass : result.metrics.front().verdict});
  return result;
}

}  // namespace

Comparison compare(const Run& before, const Run& after, const std::string& before_name) {
  if (!before.finished ||
      std::ranges::all_of(before.gpus, [](const Gpu& gpu) { return gpu.tests.empty(); })) {
    throw InputError(fmt::format("{}: cannot compare with this run: {}", before_name,
                                 before.finished ? "no test ran in it" : "it was interrupted"));
  }
  Comparison result{.facts = changed_facts(before, after), .problems = problems_of(after)};

  // A GPU is its own partner. Those that are left pair up in order, as other hardware.
  std::vector<const Gpu*> newcomers;
  for (const Gpu& gpu : after.gpus) {
    if (!gpu.uuid.empty() && with_uuid(before, gpu.uuid) == nullptr) {
      newcomers.insert(newcomers.begin(), &gpu);
    }
  }
  for (const Gpu& gpu : before.gpus) {
    const Gpu* partner = with_uuid(after, gpu.uuid);
    if (partner == nullptr && !newcomers.empty()) {
      partner = newcomers.back();
      newcomers.pop_back();
    }
    if (partner != nullptr) {
      result.gpus.push_back(compare_gpus(gpu, *partner, before, after));
    } else {
      GpuComparison& lost = result.gpus.emplace_back(identify(gpu));
      lost.vanished = true;
      lost.verdict = Verdict::fail;
    }
  }
  for (const Gpu* gpu : newcomers) {
    GpuComparison& added = result.gpus.emplace_back(identify(*gpu));
    added.added = true;
    added.problems = gpu->problems;
    added.verdict = std::max(Verdict::pass, gpu->verdict);
  }

  result.verdict = result.problems.empty() ? Verdict::pass : Verdict::fail;
  for (const GpuComparison& gpu : result.gpus) {
    result.verdict = std::max(result.verdict, gpu.verdict);
  }
  result.exit_code = exit_code(after) == ExitCode::cuda_cannot_start ? ExitCode::cuda_cannot_start
                                                                     : exit_code(result.verdict);
  return result;
}

}  // namespace cuconform
