#include "table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>
#include <sstream>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "text_file.hpp"

namespace freshet::detail {
namespace {

/// Without its trailing empty cells.
std::vector<std::string> split(const std::string& line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"' && quoted && line[at + 1] == '"') {
      cells.back() += line[++at];
    } else if (line[at] == '"' && (quoted || trimmed(cells.back()).empty())) {
      quoted = !quoted;
    } else if (line[at] == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[at];
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Judged by the last row, because the first may be a title. Commas come last, as they may be decimal marks.
char find_separator(const std::vector<std::string>& lines) {
  for (std::size_t left = lines.size(); left > 0; --left) {
    for (const char separator : {'\t', ';', ','}) {
      if (split(lines[left - 1], separator).size() > 1) return separator;
    }
  }
  return ',';
}

}  // namespace

std::string TableRow::text(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }

bool TableRow::holds_number(std::size_t column) const {
  return parse_number_with_any_decimal_mark(text(column)).has_value();
}

double TableRow::number(std::size_t column) const {
  const std::string cell = text(column);
  const auto value = parse_number_with_any_decimal_mark(cell);
  if (!value || !std::isfinite(*value)) {
    throw InputError(place, fmt::format("column {} holds {}, which is not a number", column + 1, in_quotes(cell)),
                     "Give a plain number, and separate columns with commas, semicolons or tabs.");
  }
  static const std::regex may_be_thousands(R"([-+]?[1-9]\d{0,2},\d{3})");
  if (separator != ';' && std::regex_match(cell, may_be_thousands)) {
    throw InputError(place, fmt::format("the comma in {} may mark decimals or thousands", in_quotes(cell)),
                     "Write decimals with a point, and thousands without a mark.");
  }
  return *value;
}

void TableRow::require_no_wider_than(const TableRow& header) const {
  if (cells.size() > header.cells.size() && separator == ',') {
    throw InputError(
        place, fmt::format("this row has {} columns, but {} has {}", cells.size(), header.place, header.cells.size()),
        "Give every column a name, and write decimals with a point.");
  }
}

std::vector<TableRow> read_table(const std::filesystem::path& file) {
  std::istringstream text(read_text_file(file));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line.starts_with('#') ? "" : line);

  const char separator = find_separator(lines);
  std::vector<TableRow> rows;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    TableRow row{split(lines[n], separator), fmt::format("{}:{}", file.string(), n + 1), separator};
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace freshet::detail
