// Series, from a number, a list of pairs or a CSV file.
#include <fmt/format.h>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "sections.hpp"
#include "table.hpp"

namespace freshet::detail {
namespace {

void append(std::vector<Series::Row>& rows, Series::Row row, Range allowed, const std::string& place) {
  if (!rows.empty() && row.time <= rows.back().time) {
    throw InputError(place, fmt::format("time {} does not come after {}", row.time, rows.back().time),
                     "The time comes first in a row. Put the rows in order, with each time once.");
  }
  if (!allowed.contains(row.value)) {
    throw InputError(place, fmt::format("{} is out of range", row.value), "Give " + allowed.describe() + ".");
  }
  rows.push_back(row);
}

std::vector<Series::Row> rows_from_table(const std::filesystem::path& file, Range allowed) {
  const std::vector<TableRow> table = read_table(file);
  // Titles and the header hold no number. A row with one is data, so a slip in the first row is not skipped.
  const auto first = std::find_if(table.begin(), table.end(),
                                  [](const TableRow& row) { return row.holds_number(0) || row.holds_number(1); });
  const bool has_header = first != table.begin() && (first - 1)->cells.size() > 1;
  if (has_header && lower_case((first - 1)->text(1)).starts_with("time") &&
      !lower_case((first - 1)->text(0)).starts_with("t")) {
    throw InputError((first - 1)->place, "time is the second column",
                     "Put the time, in seconds, first and the value second.");
  }
  std::vector<Series::Row> rows;
  for (auto row = first; row != table.end(); ++row) {
    row->require_no_wider_than(has_header ? *(first - 1) : *first);
    append(rows, {row->number(0), row->number(1)}, allowed, row->place);
  }
  return rows;
}

}  // namespace

Series read_series(const Entry& entry, Range allowed, Case& flood) {
  std::vector<Series::Row> rows;
  if (entry.is_number()) {
    rows.push_back({0, entry.number(allowed)});
  } else if (entry.is_text()) {
    rows = rows_from_table(entry.file(), allowed);
    if (rows.empty()) {
      entry.fail(entry.file().string() + " has no rows of numbers",
                 "Give it a time in seconds and a value on each line, separated by a comma, semicolon or tab.");
    }
  } else if (entry.is_list()) {
    for (const Entry& item : entry.items()) {
      const auto pair = item.pair("[time_s, value]");
      append(rows, {pair[0].number(), pair[1].number()}, allowed, item.place());
    }
  }
  if (rows.empty()) entry.expected("a number, a list of [time_s, value] pairs, or the path of a CSV file");
  if (const Series::Row last = rows.back();
      rows.size() > 1 && last.value != 0 && last.time < flood.time.end.value_or(0)) {
    flood.warnings.push_back(
        fmt::format("{}: the series ends at {} s, before the run does, so its last value of {} is held.", entry.place(),
                    last.time, last.value));
  }
  return {rows};
}

}  // namespace freshet::detail
