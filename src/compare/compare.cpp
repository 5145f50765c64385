#include "compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compare/disturbances.hpp"
#include "compare/drift.hpp"
#include "compare/test_changes.hpp"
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
  const auto component = [&](const char* title, const char* name) {
    return FactChange{title, version_of(before.machine, name), version_of(after.machine, name)};
  };
  std::vector<FactChange> facts{component("driver", "driver")};
  if (!other_kernel_module(before.machine).empty() || !other_kernel_module(after.machine).empty()) {
    facts.push_back(fact("kernel module", &Machine::driver));
  }
  // Some builds know only the first two numbers of the runtime's version.
  const bool both_in_full =
      before.machine.components.contains("runtime") && after.machine.components.contains("runtime");
  facts.insert(facts.end(),
               {other_fact("libcuda"), both_in_full ? component("toolkit", "runtime")
                                                    : fact("toolkit", &Machine::runtime)});
  for (const auto& [name, title] : tested_libraries()) {
    facts.push_back(component(title, name));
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

// The metrics of one GPU in the two runs.
class Pairing {
 public:
  Pairing(const GpuPair& pair, Fit fit)
      : pair_(pair), before_(pair.before), after_(pair.after), fit_(fit) {}

  std::vector<MetricChange> metrics() const {
    std::vector<MetricChange> changes;
    for (const MetricResult& metric : before_.metrics) {
      if (!metric.informational && metric.unsupported.empty()) {
        changes.push_back(compare_metric(metric));
      }
    }
    for (const MetricResult& metric : after_.metrics) {
      if (!metric.informational && metric.unsupported.empty() &&
          was_left_out(metric.test, before_, pair_.earlier_run)) {
        changes.push_back({.name = metric.name,
                           .unit = metric.unit,
                           .after = metric.measured.value,
                           .verdict = std::max(Verdict::inconclusive, metric.verdict),
                           .reason = "the earlier run left it out"});
      }
    }
    std::ranges::stable_sort(changes, std::greater(), [](const MetricChange& it) {
      return std::pair(it.verdict, std::abs(std::log1p(it.worse_by)));
    });
    return changes;
  }

 private:
  MetricChange compare_metric(const MetricResult& then) const {
    MetricChange change{.name = then.name, .unit = then.unit, .before = then.measured.value};
    const MetricResult* now = find_named(after_.metrics, then.name);
    const Metric* declared = find_metric(then.name);
    if (now == nullptr) {
      std::tie(change.verdict, change.reason) = on_vanished(pair_, then.test);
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
      now.excused_to.reset();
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
    change.verdict = now.verdict == Verdict::known_issue ? Verdict::pass : now.verdict;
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

  const GpuPair& pair_;
  const Gpu& before_;
  const Gpu& after_;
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
  result.later_place = &after - later_run.gpus.data();
  result.facts = changed_facts(before, after);
  result.problems = after.problems;
  const GpuPair pair{before, after, earlier_run, later_run};
  result.tests = compare_tests(pair);
  result.faults = compare_faults(pair, result.tests);
  result.metrics = Pairing(pair, result.fit).metrics();
  const bool new_fault = std::ranges::count(result.faults, Fault::State::is_new, &Fault::state) > 0;
  result.verdict =
      std::max({after.problems.empty() && !new_fault ? Verdict::pass : Verdict::fail,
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
