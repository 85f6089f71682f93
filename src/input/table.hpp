// CSV files, separated by commas, semicolons or tabs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace freshet::detail {

struct TableRow {
  std::vector<std::string> cells;
  std::string place;
  char separator = ',';

  /// Empty beyond the end of the row.
  [[nodiscard]] std::string text(std::size_t column) const;
  [[nodiscard]] bool holds_number(std::size_t column) const;
  /// Throws unless the cell holds a finite number.
  [[nodiscard]] double number(std::size_t column) const;
  /// Throws if the row is longer than its header, as happens when decimal commas meet separating commas.
  void require_no_wider_than(const TableRow& header) const;
};

/// Leaves out empty rows and those that start with `#`.
std::vector<TableRow> read_table(const std::filesystem::path& file);

}  // namespace freshet::detail
