#include "series_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "gap_markers.hpp"
#include "heading_zone.hpp"
#include "table.hpp"
#include "time_units.hpp"

namespace freshet::detail {
namespace {

using Rows = std::span<const TableRow>;

struct Columns {
  std::size_t time = 0;
  std::size_t value = 1;
  const TableRow* named_in = nullptr;  ///< a heading, even if the name is a station's number
};

/// Unlike a title, which has one cell.
bool has_columns(const TableRow& row) {
  return std::count_if(row.cells.begin(), row.cells.end(), [](const std::string& cell) { return !cell.empty(); }) > 1;
}

/// Spreadsheets leave empty columns as margins.
Columns first_two_columns_in_use(Rows table) {
  std::set<std::size_t> used;
  for (const TableRow& row : table) {
    if (!has_columns(row)) continue;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty()) used.insert(column);
    }
  }
  return used.empty() ? Columns{} : Columns{*used.begin(), *std::next(used.begin())};
}

bool is_value(const TableRow& row, Columns columns) {
  return row.holds_number(columns.value) && &row != columns.named_in;
}

/// Data starts with the first time. A value or date just above is data too, so a slip in the first row is not skipped.
std::size_t rows_above_data(Rows table, Columns columns) {
  auto first = std::find_if(table.begin(), table.end(), [&](const TableRow& row) {
    return row.holds_number(columns.time) || (has_columns(row) && looks_like_date(row.text(columns.time)));
  });
  const auto is_half_data = [&](const TableRow& row) {
    return is_value(row, columns) || looks_like_date(row.text(columns.time));
  };
  while (first != table.begin() && is_half_data(*(first - 1))) --first;
  return static_cast<std::size_t>(first - table.begin());
}

bool names_time(const TableRow& heading, std::size_t column) {
  const std::string name = lower_case(heading.text(column));
  return name == "t" || name.starts_with("time") || name.starts_with("date");
}

Columns in_order_of(const TableRow& heading, Columns columns) {
  if (!names_time(heading, columns.value) || names_time(heading, columns.time)) return columns;
  if (heading.cells.size() > columns.value + 1)
    throw InputError(heading.place, "time is the second column of several",
                     "Name that of the values: {table: FILE, column: NAME}.");
  return {columns.value, columns.time};
}

/// `Discharge (m3/s)` answers to `discharge`, unless another column does too, or is called just that.
std::vector<std::size_t> columns_called(const TableRow& heading, const std::string& name) {
  const std::vector<std::string> wanted = TableRow{{name}, ""}.words(0);
  std::vector<std::size_t> exact, near;
  for (std::size_t column = 0; column < heading.cells.size(); ++column) {
    const std::vector<std::string> words = heading.words(column);
    if (lower_case(heading.text(column)) == lower_case(name)) exact.push_back(column);
    if (!wanted.empty() && std::ranges::mismatch(wanted, words).in1 == wanted.end()) near.push_back(column);
  }
  return exact.empty() ? near : exact;
}

/// The time is in the first column that is called so, or else in the first that is in use.
Columns columns_for(const TableRequest& request, Rows table, Columns first_two) {
  const Rows above = table.first(std::min(rows_above_data(table, {first_two.time, first_two.time}) + 1, table.size()));
  for (std::size_t n = above.size(); n-- > 0;) {
    const TableRow* const row = &above[n];
    const std::vector<std::size_t> found = columns_called(*row, request.column);
    if (found.empty() || !has_columns(*row) || row->holds_number(first_two.time) ||
        looks_like_date(row->text(first_two.time)))
      continue;
    if (found.size() > 1)
      throw InputError(row->place, "several columns answer to " + in_quotes(request.column),
                       "Give its whole heading, or its number.");
    Columns columns{0, found.front(), row};
    while (columns.time < row->cells.size() && !names_time(*row, columns.time)) ++columns.time;
    if (columns.time == row->cells.size()) columns.time = first_two.time;
    if (columns.time == columns.value)
      throw InputError(row->place, in_quotes(request.column) + " is the time", "Name the column of the values.");
    return columns;
  }
  const double number = parse_number(request.column).value_or(0);
  if (number > static_cast<double>(first_two.time + 1) && number <= limits::table_columns &&
      number == std::floor(number))
    return {first_two.time, static_cast<std::size_t>(number) - 1};
  const auto heading = std::ranges::find_if(above, has_columns);
  throw InputError(
      request.file.string(), "no column is called " + in_quotes(request.column),
      heading == above.end() ? "Give the table its headings and rows." : suggest(request.column, heading->cells));
}

void warn_of_other_columns(Rows headings, Rows data, Columns columns, std::vector<std::string>& warnings) {
  const auto name = [&](std::size_t column) {
    return headings.empty() ? std::to_string(column + 1) : in_quotes(headings.front().text(column));
  };
  for (const TableRow& row : data) {
    for (std::size_t other = std::max(columns.time, columns.value) + 1; other < row.cells.size(); ++other) {
      if (!row.holds_number(other)) continue;
      warnings.push_back(fmt::format(
          "{}: the values are taken from column {}, but column {} has numbers too. Name the one that is meant: "
          "{{table: FILE, column: NAME}}.",
          (headings.empty() ? row : headings.front()).place, name(columns.value), name(other)));
      return;
    }
  }
}

double seconds_per_unit(Rows headings, std::size_t column) {
  std::optional<double> unit;
  for (const TableRow& row : headings) {
    for (const std::string& word : row.words(column)) {
      const auto seconds = seconds_in(word);
      if (seconds && unit.value_or(*seconds) != *seconds)
        throw InputError(row.place, "the time is headed by two different units", "Keep one, as in time_s or time_h.");
      if (seconds) unit = seconds;
    }
  }
  return unit.value_or(1);
}

void warn_of_foreign_units(Rows headings, std::size_t column, bool are_depths, std::vector<std::string>& warnings) {
  const std::set<std::string> unfit =
      are_depths ? std::set<std::string>{"mm/h", "mm/hr", "m", "in"} : std::set<std::string>{"mm"};
  for (const TableRow& row : headings) {
    const auto words = row.words(column);
    if (words.empty() || !(row.names_foreign_unit(column) || unfit.contains(words.back()))) continue;
    warnings.push_back(
        fmt::format("{}: the values are headed {}, but are taken to be in {}.", row.place, in_quotes(row.text(column)),
                    are_depths ? "mm" : "m, m3/s, m/s or, for rain, mm/h. Millimetres of rain go in rain.depth"));
  }
}

}  // namespace

std::vector<Sample> read_series_table(const TableRequest& request, std::vector<std::string>& warnings) {
  const std::vector<TableRow> rows = read_table(request.file);
  Columns columns = first_two_columns_in_use(rows);
  const bool is_by_position = request.column.empty();
  if (!is_by_position) columns = columns_for(request, rows, columns);
  const Rows data = Rows(rows).subspan(rows_above_data(rows, columns));
  if (data.empty()) return {};
  // Names, and perhaps units. Anything higher up is a title.
  const Rows above = Rows(rows).first(rows.size() - data.size());
  const auto is_heading = [&](const TableRow& row) { return has_columns(row) && !is_value(row, columns); };
  const auto heading_rows = std::find_if_not(above.rbegin(), above.rend(), is_heading) - above.rbegin();
  const Rows headings = above.last(std::min<std::size_t>(heading_rows, 2));

  const TableRow* widest = headings.empty() ? &data.front() : &headings.back();
  for (const TableRow& heading : headings) {
    if (is_by_position) columns = in_order_of(heading, columns);
    if (heading.cells.size() > widest->cells.size()) widest = &heading;
  }
  const double unit = seconds_per_unit(headings, columns.time);
  warn_of_foreign_units(headings, columns.value, request.are_depths, warnings);
  if (is_by_position) warn_of_other_columns(headings, data, columns, warnings);
  const auto first_date = parse_date(data.front().text(columns.time));
  const auto zone = first_date && !first_date->zone_minutes ? zone_in(headings, request.time, warnings) : std::nullopt;

  std::vector<Sample> samples;
  for (const TableRow& row : data) {
    row.require_no_wider_than(*widest);
    const std::string time = row.text(columns.time);
    Moment moment = looks_like_date(time) ? Moment(read_date(time, row.place)) : unit * row.number(columns.time);
    if (Date* date = std::get_if<Date>(&moment); date != nullptr && !date->zone_minutes) date->zone_minutes = zone;
    samples.push_back({moment, row.number(columns.value), row.place});
  }
  report_gap_markers(
      samples, [&](std::size_t n) { return data[n].text(columns.value); }, warnings);
  return samples;
}

}  // namespace freshet::detail
