// A subcommand is a file of this directory with one `const Subcommand`.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "base/errors.hpp"

namespace cuconform {

// What a subcommand takes. Only main.cpp sees the parser, whose header is slow to compile.
struct Option {
  // As CLI11 spells it: "--out", "-o,--output", or "RUN" for a positional argument.
  std::string name;
  // A bool is a flag. An option with a list takes one value each time that it is given.
  std::variant<bool*, int*, std::string*, std::vector<std::string>*> target;
  std::string help;
  bool required = false;
  // What the help calls its value.
  std::string value_name;
  // For an int.
  int min = 1;
  int max = 1'000'000;
  // For a string: the only values allowed, if any.
  std::vector<std::string> choices;
};

struct Subcommand {
  // `run` is called once the options' targets are filled in. It may throw InputError.
  Subcommand(std::string its_name, std::string its_help, std::vector<Option> its_options,
             std::function<ExitCode()> its_run);

  static std::vector<const Subcommand*>& all();

  std::string name;
  // One without help is hidden.
  std::string help;
  std::vector<Option> options;
  std::function<ExitCode()> run;
};

}  // namespace cuconform
