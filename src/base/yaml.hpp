// Strict reading of YAML that people edit. Every refusal is an InputError with file and line.
#pragma once

#include <yaml-cpp/yaml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuconform {

class YamlValue {
 public:
  // One document with no aliases.
  static YamlValue parse(const std::string& text, const std::string& file);

  [[noreturn]] void refuse(std::string_view cause) const;

  int line() const { return line_; }
  bool is_mapping() const { return node_.IsMap(); }

  // A mapping's entries. A repeated key is refused.
  std::vector<std::pair<std::string, YamlValue>> entries() const;

  // Refuses a mapping with any other key.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  std::optional<YamlValue> find(std::string_view key) const;
  YamlValue at(std::string_view key) const;
  std::vector<YamlValue> items() const;
  // A list's items, or a single value as its only one. An empty list is refused.
  std::vector<YamlValue> one_or_more() const;
  std::string text() const;
  bool truth() const;
  double positive_number() const;
  int positive_integer() const;

 private:
  YamlValue(const YAML::Node& node, std::string file, int line, std::string name)
      : node_(node), file_(std::move(file)), line_(line), name_(std::move(name)) {}

  YAML::Node node_;
  std::string file_;
  int line_;
  // What to call it in a message.
  std::string name_;
};

// A value that YAML reads back as this text.
std::string yaml_text(const std::string& text);

}  // namespace cuconform
