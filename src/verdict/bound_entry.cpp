#include "verdict/bound_entry.hpp"

#include <fmt/format.h>

#include "metrics/catalogue.hpp"
#include "metrics/estimate.hpp"

namespace cuconform {
namespace {

std::optional<double> number_at(const YamlValue& mapping, std::string_view key) {
  const std::optional<YamlValue> value = mapping.find(key);
  return value ? std::optional(value->positive_number()) : std::nullopt;
}

}  // namespace

Bound read_bound(const std::string& name, const YamlValue& entry, const std::string& file) {
  const Metric* metric = find_metric(name);
  if (metric == nullptr) {
    entry.refuse(fmt::format("unknown metric '{:.80}'; `cuconform list` shows them all", name));
  }
  if (metric->informational) {
    entry.refuse(fmt::format("{} only restates other metrics; bound those", name));
  }
  entry.allow_only({"min", "max", "max_relative", "unit"});
  if (const YamlValue unit = entry.at("unit"); unit.text() != metric->unit) {
    unit.refuse(fmt::format("the unit of {} is {}, not '{:.80}'", name, metric->unit, unit.text()));
  }

  Bound bound{.min = number_at(entry, "min"),
              .max = number_at(entry, "max"),
              .max_relative = number_at(entry, "max_relative"),
              .file = file,
              .line = entry.line()};
  if (bound.max_relative && !metric->has_relative()) {
    entry.refuse(fmt::format("{} has no figure relative to the CPU reference", name));
  }
  // This bound replaces the earlier layer's, so one on the wrong side would end the check.
  if (metric->better == Better::lower && !bound.max && !bound.max_relative) {
    entry.refuse(fmt::format("{} needs a 'max': lower is better", name));
  }
  if (metric->better == Better::higher && !bound.min) {
    entry.refuse(fmt::format("{} needs a 'min': higher is better", name));
  }
  if (bound.min && bound.max && *bound.min > *bound.max) {
    entry.refuse(fmt::format("the 'min' of {} is above its 'max'", name));
  }
  return bound;
}

std::string bound_text(const Bound& bound, const std::string& unit) {
  std::string limits;
  for (const auto& [key, limit] : {std::pair{"min", bound.min}, std::pair{"max", bound.max},
                                   std::pair{"max_relative", bound.max_relative}}) {
    limits += limit ? fmt::format("{}: {}, ", key, figure(*limit)) : "";
  }
  return fmt::format("{{{}unit: {}}}", limits, unit);
}

}  // namespace cuconform
