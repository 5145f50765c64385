// Builds what is printed on a terminal: printable text in lines of at most 100 columns.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "record/record.hpp"
#include "report/format/content.hpp"
#include "report/format/shell.hpp"

namespace cuconform {

class Screen {
 public:
  explicit Screen(bool colour = false) : colour_(colour) {}

  // With colour if standard output is a terminal that has it, and NO_COLOR is not set.
  static Screen for_standard_output();

  // An empty line, unless there is one already.
  void gap();

  void paragraph(std::string_view text, std::size_t indent = 0);

  // The verdict in capitals, then the text.
  void heading(Verdict verdict, std::string_view text);

  // Labels on the left, and texts aligned beside them.
  void fields(const Fields& fields, std::size_t indent = 0);

  // The widest columns give way, and their cells are wrapped.
  void table(const Table& table, std::size_t indent = 0);

  // Cause, error, evidence and fix. `where` is such as "GPU 1".
  void problem(const Problem& problem, std::string_view where = {});

  void command(const ShellCommand& command, std::size_t indent = 0);

  const std::string& text() const { return text_; }

 private:
  std::string painted(const std::string& text, std::optional<Verdict> verdict) const;
  void hang(const std::string& lead, std::size_t indent, std::string_view text);
  void row(const Table& table, const std::vector<Cell>& cells,
           const std::vector<std::size_t>& widths, std::size_t indent);
  void add_line(std::string_view line);

  bool colour_;
  std::string text_;
};

}  // namespace cuconform
