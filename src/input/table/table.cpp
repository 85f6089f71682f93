#include "table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <iterator>
#include <set>
#include <sstream>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "number_marks.hpp"
#include "text_file.hpp"

namespace freshet::detail {
namespace {

/// Commas come last, as they may be decimal marks.
constexpr std::string_view separators = "\t;,";

/// A name such as `#1` is not one, nor is a spreadsheet's error such as `#N/A` or `#REF!`.
bool is_comment(std::string_view line) {
  if (!line.starts_with('#')) return false;
  const std::string_view next = line.substr(1, 2);
  const bool is_error = next.size() == 2 && next.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/") == std::string::npos;
  return !is_error && next.find_first_of("0123456789") != 0;
}

struct Record {
  std::vector<std::string> cells;
  bool is_whole = true;  ///< false if a cell is too long, or its quote is never closed
};

/// Takes one row from `text`. It may span several lines, if a cell in quotes does.
Record take_record(std::string_view& text, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  while (!text.empty()) {
    if (cells.back().size() > limits::cell_bytes) return {cells, false};
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '\n' && !quoted) break;
    if (letter == '"' && quoted && text.starts_with('"')) {
      cells.back() += letter;
      text.remove_prefix(1);
    } else if (letter == '"' && (quoted || cells.back().empty())) {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      cells.emplace_back();
    } else if (letter != ' ' || !cells.back().empty()) {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return {std::move(cells), !quoted};
}

/// Judged by the last rows, because the first may be titles, and by two, because one may have a mark in a name.
char find_separator(std::string_view text) {
  std::array<int, separators.size()> votes{};
  for (int rows = 0; rows < 2 && !text.empty();) {
    const std::string_view line = text.substr(text.rfind('\n') + 1);
    text.remove_suffix(std::min(line.size() + 1, text.size()));
    if (is_comment(line)) continue;
    const auto before = votes;
    for (std::size_t n = 0; n < separators.size(); ++n) {
      std::string_view unread = line;
      if (take_record(unread, separators[n]).cells.size() > 1) ++votes.at(n);
    }
    if (votes != before) ++rows;
  }
  const auto winner = std::max_element(votes.begin(), votes.end());
  return *winner > 0 ? separators[winner - votes.begin()] : ',';
}

/// Counts through the text, a block at a time.
class Tally {
 public:
  Tally(const std::filesystem::path& file, std::size_t most_lines) : file_(file), most_lines_(most_lines) {}

  void operator()(std::string_view block) {
    const auto count = [](std::string_view text, std::string_view marks) {
      std::size_t sum = 0;
      for (const char mark : marks) sum += std::ranges::count(text, mark);
      return sum;
    };
    newlines_ += count(block, "\n");
    returns_ += count(block, "\r");
    const std::size_t cells = count(block, separators);
    cells_ += cells;
    // A block is shorter than the limit, so only rows that span blocks can pass it.
    const std::size_t line_end = block.find_last_of("\n\r");
    in_row_ = line_end == std::string_view::npos ? in_row_ + cells : count(block.substr(line_end), separators);
    require(std::max(newlines_, returns_), most_lines_, "lines");
    require(cells_, limits::table_cells, "commas, semicolons and tabs");
    require(in_row_, limits::table_columns, "commas, semicolons and tabs in a line");
  }

 private:
  void require(std::size_t count, std::size_t most, const char* things) const {
    if (count <= most) return;
    throw InputError(file_.string(), fmt::format("it has more than the limit of {} {}", most, things),
                     "Keep only the rows and columns that the run needs.");
  }

  const std::filesystem::path& file_;
  std::size_t most_lines_;
  std::size_t newlines_ = 0, returns_ = 0, cells_ = 0, in_row_ = 0;
};

DecimalMarks find_decimal_marks(const std::vector<TableRow>& rows) {
  DecimalMarks marks;
  for (const TableRow& row : rows) {
    for (const std::string& cell : row.cells) {
      const std::size_t at = cell.find_first_of(".,");
      if (at == std::string::npos || !parse_number_with_any_decimal_mark(cell)) continue;
      // Spreadsheets separate by semicolons just where the comma marks decimals.
      const bool is_certain = !may_mark_thousands(cell, cell[at]) || (cell[at] == ',' && row.separator == ';');
      if (is_certain) (cell[at] == ',' ? marks.comma : marks.point) = true;
    }
  }
  return marks;
}

}  // namespace

std::string TableRow::text(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }

std::vector<std::string> TableRow::words(std::size_t column) const {
  std::string heading = lower_case(text(column));
  std::replace_if(
      heading.begin(), heading.end(), [](unsigned char letter) { return std::ispunct(letter) != 0 && letter != '/'; },
      ' ');
  std::istringstream stream(heading);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool TableRow::names_foreign_unit(std::size_t column) const {
  static const std::set<std::string> foreign{"ft",     "feet",   "cm",    "cfs",  "ft3/s",  "l/s",  "m3/h",
                                             "m3/d",   "in/h",   "in/hr", "inch", "inches", "mm/s", "mm/d",
                                             "mm/day", "mm/min", "km/h",  "mph",  "knots"};
  const std::vector<std::string> all = words(column);
  return !all.empty() && foreign.contains(all.back());
}

bool TableRow::holds_number(std::size_t column) const {
  return parse_number_with_any_decimal_mark(text(column)).has_value();
}

double TableRow::number(std::size_t column) const {
  const std::string cell = text(column);
  if (cell.empty())
    throw InputError(place, fmt::format("column {} is empty", column + 1), "Give it a number, or remove the row.");
  const auto value = parse_number_with_any_decimal_mark(cell);
  if (!value || !std::isfinite(*value)) {
    throw InputError(place, fmt::format("column {} holds {}, which is not a number", column + 1, in_quotes(cell)),
                     "If it marks a gap, remove the row. Give a number with no unit and no mark between thousands, and "
                     "separate columns with commas, semicolons or tabs.");
  }
  if ((may_mark_thousands(cell, ',') && (marks.point || !marks.comma)) ||
      (may_mark_thousands(cell, '.') && marks.comma))
    throw InputError(place, doubt_about(cell), write_plain_numbers);
  return *value;
}

void TableRow::require_no_wider_than(const TableRow& header) const {
  if (cells.size() > header.cells.size() && separator == ',') {
    throw InputError(
        place, fmt::format("this row has {} columns, but {} has {}", cells.size(), header.place, header.cells.size()),
        fmt::format("Give every column a name. {}", write_plain_numbers));
  }
}

std::vector<TableRow> read_table(const std::filesystem::path& file, std::size_t most_lines) {
  // Before any of it is stored, unless it is a pipe, which can be read only once.
  const bool is_regular = std::filesystem::is_regular_file(file);
  if (is_regular) for_each_block(file, limits::text_bytes, Tally(file, most_lines));
  const std::string text = read_text_file(file);
  if (!is_regular) Tally{file, most_lines}(text);
  const char separator = find_separator(text);
  std::vector<TableRow> rows;
  std::string_view unread = text;
  for (std::ptrdiff_t line = 1; !unread.empty();) {
    const char* const start = unread.data();
    if (is_comment(unread)) {
      unread.remove_prefix(std::min(unread.find('\n'), unread.size()));
    } else {
      auto [cells, is_whole] = take_record(unread, separator);
      std::string place = fmt::format("{}:{}", file.string(), line);
      if (!is_whole) {
        throw InputError(place, fmt::format("a quote is never closed, or a cell is over {} bytes", limits::cell_bytes),
                         "Close the quote, and separate columns with commas, semicolons or tabs.");
      }
      if (!cells.empty()) rows.push_back({std::move(cells), std::move(place), separator});
    }
    line += std::count(start, unread.data(), '\n');
  }
  const DecimalMarks marks = find_decimal_marks(rows);
  for (TableRow& row : rows) row.marks = marks;
  return rows;
}

}  // namespace freshet::detail
