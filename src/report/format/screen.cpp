#include "report/format/screen.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/environment.hpp"
#include "report/format/phrases.hpp"
#include "report/format/text.hpp"

namespace cuconform {
namespace {

constexpr std::size_t label_columns = 16;
constexpr std::size_t max_label_columns = 32;
constexpr std::size_t gutter = 2;

std::string spaces(std::size_t count) { return fmt::format("{:{}}", "", count); }

std::vector<std::size_t> column_widths(const Table& table, std::size_t room) {
  std::vector<std::size_t> widths;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t width = columns_of(one_line(table.columns[column].title));
    for (const std::vector<Cell>& row : table.rows) {
      width = std::max(width, columns_of(one_line(row.at(column).text)));
    }
    widths.push_back(std::min(width, room));
  }
  const auto too_wide = [&] {
    return std::reduce(widths.begin(), widths.end()) + gutter * widths.size() > room + gutter;
  };
  // The first column has names, which people search for, so the last gives way before it does.
  constexpr std::size_t least_last = 24;
  while (too_wide() && std::ranges::max(widths) > 1) {
    --(widths.back() > least_last ? widths.back() : *std::ranges::max_element(widths));
  }
  return widths;
}

}  // namespace

Screen Screen::for_standard_output() {
  return Screen(::isatty(STDOUT_FILENO) == 1 && variable("NO_COLOR").empty() &&
                variable("TERM") != "dumb");
}

void Screen::gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) {
    text_ += '\n';
  }
}

void Screen::paragraph(std::string_view text, std::size_t indent) {
  hang(spaces(indent), indent, text);
}

void Screen::heading(Verdict verdict, std::string_view text) {
  const std::string word = capitals(verdict);
  hang(painted(word, verdict) + spaces(gutter), word.size() + gutter, text);
}

void Screen::fields(const Fields& fields, std::size_t indent) {
  std::size_t margin = std::max(label_columns, indent);
  for (const Field& field : fields) {
    const std::size_t needed = indent + columns_of(one_line(field.label)) + gutter;
    margin = std::max(margin, std::min(needed, max_label_columns));
  }
  for (const Field& field : fields) {
    if (field.text.empty()) {
      continue;
    }
    std::string lead = spaces(indent) + one_line(field.label);
    if (columns_of(lead) >= margin) {
      paragraph(field.label, indent);
      lead.clear();
    }
    hang(lead + spaces(margin - columns_of(lead)), margin, field.text);
  }
}

void Screen::table(const Table& table, std::size_t indent) {
  const std::vector<std::size_t> widths = column_widths(table, screen_columns - indent);
  std::vector<Cell> titles;
  titles.reserve(table.columns.size());
  for (const Column& column : table.columns) {
    titles.push_back({column.title});
  }
  row(table, titles, widths, indent);
  for (const std::vector<Cell>& cells : table.rows) {
    row(table, cells, widths, indent);
  }
}

void Screen::problem(const Problem& problem, std::string_view where) {
  heading(Verdict::fail, joined({std::string(where), problem.cause}, ": "));
  fields(problem_fields(problem), 2);
}

void Screen::command(const ShellCommand& command, std::size_t indent) {
  add_line(command.text(indent));
}

std::string Screen::painted(const std::string& text, std::optional<Verdict> verdict) const {
  // Faint, green, yellow, bold yellow and bold red, in the order of Verdict.
  constexpr std::array codes{"2", "32", "33", "1;33", "1;31"};
  return colour_ && verdict
             ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(*verdict)), text)
             : text;
}

void Screen::hang(const std::string& lead, std::size_t indent, std::string_view text) {
  std::string start = lead;
  for (const std::string& line : wrap(text, screen_columns - indent)) {
    add_line(start + line);
    start = spaces(indent);
  }
}

void Screen::row(const Table& table, const std::vector<Cell>& cells,
                 const std::vector<std::size_t>& widths, std::size_t indent) {
  std::vector<std::string> lines;
  for (std::size_t column = 0; column < widths.size(); ++column) {
    std::vector<std::string> parts = wrap(one_line(cells.at(column).text), widths[column]);
    lines.resize(std::max(lines.size(), parts.size()), spaces(indent));
    parts.resize(lines.size());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string padding =
          spaces(widths[column] - std::min(widths[column], columns_of(parts[line])));
      const std::string text = painted(parts[line], cells[column].verdict);
      lines[line] += table.columns[column].numeric ? padding + text : text + padding;
      lines[line] += spaces(gutter);
    }
    indent += widths[column] + gutter;
  }
  for (const std::string& line : lines) {
    add_line(line);
  }
}

void Screen::add_line(std::string_view line) {
  text_.append(line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
}

}  // namespace cuconform
