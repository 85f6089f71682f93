// CSV files, separated by commas, semicolons or tabs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "limits.hpp"

namespace freshet::detail {

/// Which decimal marks a table uses beyond doubt. They settle what `1,234` and `1.234` mean in it.
struct DecimalMarks {
  bool point = false;
  bool comma = false;
};

struct TableRow {
  std::vector<std::string> cells;  ///< without the empty ones at the end
  std::string place;
  char separator = ',';
  DecimalMarks marks{};

  /// Empty beyond the end of the row.
  [[nodiscard]] std::string text(std::size_t column) const;
  /// The words of a heading, in lower case: `Time (min)` and `time_min` both give `time` and `min`.
  [[nodiscard]] std::vector<std::string> words(std::size_t column) const;
  /// Whether a heading ends in a unit, such as `ft`, that no value of a case is in.
  [[nodiscard]] bool names_foreign_unit(std::size_t column) const;
  [[nodiscard]] bool holds_number(std::size_t column) const;
  /// Throws unless the cell holds a finite number that can be read in only one way.
  [[nodiscard]] double number(std::size_t column) const;
  /// Throws if the row is longer than its header, as happens when decimal commas meet separating commas.
  void require_no_wider_than(const TableRow& header) const;
};

/// Leaves out empty rows, and comments, which start with `#`.
std::vector<TableRow> read_table(const std::filesystem::path& file, std::size_t most_lines = limits::table_lines);

}  // namespace freshet::detail
