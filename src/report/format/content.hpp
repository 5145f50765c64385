// What reports are made of. The text is raw: each format escapes it in its own way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

// Every format leaves out a field whose text is empty.
struct Field {
  std::string label;
  std::string text;
};

using Fields = std::vector<Field>;

struct Cell {
  std::string text;
  // Colours it.
  std::optional<Verdict> verdict;
};

inline Cell cell_of(Verdict verdict) { return {std::string(to_string(verdict)), verdict}; }

struct Column {
  std::string title;
  // Aligned to the right.
  bool numeric = false;
};

struct Table {
  std::vector<Column> columns;
  // Each has a cell for every column.
  std::vector<std::vector<Cell>> rows;
};

}  // namespace cuconform
