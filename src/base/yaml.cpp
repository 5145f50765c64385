#include "base/yaml.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "base/errors.hpp"

namespace cuconform {
namespace {

// Refuses what the node interface hides, before any node is built.
class ShapeCheck : public YAML::EventHandler {
  static constexpr int max_depth = 8;

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > 1) {
      throw YAML::Exception(mark, "a second document starts here; a file holds one");
    }
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override {
    throw YAML::Exception(mark, "aliases are not read; write the value out");
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {
    descend(mark);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {
    descend(mark);
  }
  void OnSequenceEnd() override { --depth_; }
  void OnMapEnd() override { --depth_; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}

  void descend(const YAML::Mark& mark) {
    if (++depth_ > max_depth) {
      throw YAML::Exception(mark, fmt::format("nested more than {} deep", max_depth));
    }
  }

  int documents_ = 0;
  int depth_ = 0;
};

}  // namespace

YamlValue YamlValue::parse(const std::string& text, const std::string& file) {
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    ShapeCheck check;
    while (parser.HandleNextDocument(check)) {
    }
    return {YAML::Load(text), file, 1, "the file"};
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}:{}: {}", file, std::max(error.mark.line, 0) + 1, error.msg));
  }
}

void YamlValue::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", file_, line_, cause));
}

std::vector<std::pair<std::string, YamlValue>> YamlValue::entries() const {
  if (!node_.IsMap()) {
    refuse(fmt::format("{} must be a mapping of 'key: value' pairs", name_));
  }
  std::vector<std::pair<std::string, YamlValue>> all;
  std::set<std::string> seen;
  for (const auto& entry : node_) {
    const int line = entry.first.Mark().line + 1;
    const std::string key = YamlValue(entry.first, file_, line, "a key").text();
    all.emplace_back(key, YamlValue(entry.second, file_, line, fmt::format("'{:.80}'", key)));
    if (!seen.insert(key).second) {
      all.back().second.refuse(fmt::format("'{:.80}' is repeated", key));
    }
  }
  return all;
}

void YamlValue::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : entries()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      value.refuse(fmt::format("unknown key '{:.80}'; known here: {}", key, fmt::join(keys, ", ")));
    }
  }
}

std::optional<YamlValue> YamlValue::find(std::string_view key) const {
  for (const auto& [name, value] : entries()) {
    if (name == key) {
      return value;
    }
  }
  return std::nullopt;
}

YamlValue YamlValue::at(std::string_view key) const {
  const std::optional<YamlValue> value = find(key);
  if (!value) {
    refuse(fmt::format("{} has no '{}'", name_, key));
  }
  return *value;
}

std::vector<YamlValue> YamlValue::items() const {
  if (!node_.IsSequence()) {
    refuse(fmt::format("{} must be a list", name_));
  }
  std::vector<YamlValue> all;
  for (const YAML::Node& item : node_) {
    all.push_back({item, file_, item.Mark().line + 1, "this entry"});
  }
  return all;
}

std::vector<YamlValue> YamlValue::one_or_more() const {
  if (!node_.IsSequence()) {
    return {*this};
  }
  if (node_.size() == 0) {
    refuse(fmt::format("{} is an empty list", name_));
  }
  return items();
}

bool YamlValue::truth() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(node_, value)) {
    refuse(fmt::format("{} must be true or false, not '{:.80}'", name_, text()));
  }
  return value;
}

std::string YamlValue::text() const {
  if (!node_.IsScalar() || node_.Scalar().empty()) {
    refuse(fmt::format("{} must be a single value", name_));
  }
  return node_.Scalar();
}

double YamlValue::positive_number() const {
  const auto number = node_.as<double>(NAN);
  if (!std::isfinite(number) || number <= 0) {
    refuse(fmt::format("{} must be a positive number, not '{:.80}'", name_, text()));
  }
  return number;
}

int YamlValue::positive_integer() const {
  const int number = node_.as<int>(0);
  if (number <= 0) {
    refuse(fmt::format("{} must be a positive whole number, not '{:.80}'", name_, text()));
  }
  return number;
}

std::string yaml_text(const std::string& text) {
  // In a list, so that it is quoted wherever a comma or a bracket would end it.
  YAML::Emitter out;
  out << YAML::Flow << YAML::BeginSeq << text << YAML::EndSeq;
  return {out.c_str() + 1, out.size() - 2};
}

}  // namespace cuconform
