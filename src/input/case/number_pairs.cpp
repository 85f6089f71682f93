// Tables of two numbers that are no series: the values of classes, and rating curves.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "sections.hpp"
#include "table/table.hpp"

namespace freshet::detail {
namespace {

struct NumberPair {
  double first, second;
  std::string place;
};

/// Headings tell which column is the first of a pair. Without any, it is the left one.
bool is_reversed(const TableRow& headings, const std::vector<std::size_t>& columns) {
  const auto is_headed = [&](std::size_t column, const std::set<std::string>& known) {
    return std::ranges::any_of(headings.words(columns[column]), [&](const auto& word) { return known.contains(word); });
  };
  const std::set<std::string> first{"level", "stage", "elevation", "height", "head", "h", "wse", "class", "code"};
  const std::set<std::string> second{"discharge", "flow", "q", "m3/s", "manning", "n"};
  for (const std::size_t column : columns) {
    if (!headings.names_foreign_unit(column)) continue;
    throw InputError(headings.place, fmt::format("{} is not in SI units", in_quotes(headings.text(column))),
                     "Convert the column to m or m3/s, and change its heading.");
  }
  return (is_headed(1, first) && !is_headed(0, first)) || (is_headed(0, second) && !is_headed(1, second));
}

/// The two columns that hold numbers. Others, such as the names of classes, are passed over.
std::vector<NumberPair> pairs_in_table(const std::filesystem::path& file, const char* meaning) {
  std::vector<NumberPair> pairs;
  std::vector<std::size_t> columns;
  std::vector<const TableRow*> headings;
  const std::vector<TableRow> table = read_table(file);
  for (const TableRow& row : table) {
    std::vector<std::size_t> numbers;
    for (std::size_t n = 0; n < row.cells.size(); ++n) {
      if (row.holds_number(n)) numbers.push_back(n);
    }
    if (columns.empty() && numbers.empty()) {
      headings.push_back(&row);
      continue;
    }
    if (!headings.empty() && headings.back()->cells.size() > 1) row.require_no_wider_than(*headings.back());
    if (columns.empty()) columns = numbers;
    if (columns.size() != 2 || numbers.size() > 2) {
      throw InputError(row.place,
                       fmt::format("{} is not two numbers", in_quotes(fmt::format("{}", fmt::join(row.cells, ", ")))),
                       fmt::format("Give two: {}.", meaning));
    }
    pairs.push_back({row.number(columns[0]), row.number(columns[1]), row.place});
  }
  const auto reverses = [&](const TableRow* row) { return row->cells.size() > 1 && is_reversed(*row, columns); };
  if (!pairs.empty() && std::ranges::count_if(headings, reverses) > 0) {
    for (NumberPair& pair : pairs) std::swap(pair.first, pair.second);
  }
  return pairs;
}

std::vector<NumberPair> read_pairs(const YamlValue& entry, const char* meaning) {
  if (entry.is_text()) return pairs_in_table(entry.file(), meaning);
  if (!entry.is_list()) entry.expected(fmt::format("a list of pairs, or a CSV file, of {}", meaning));
  std::vector<NumberPair> pairs;
  for (const YamlValue& item : entry.items()) {
    const auto both = item.pair(fmt::format("[{}]", meaning));
    pairs.push_back({both[0].number(), both[1].number(), item.place()});
  }
  return pairs;
}

}  // namespace

std::map<Index, double> read_classes(const YamlValue& entry) {
  std::vector<NumberPair> pairs = entry.is_map() ? std::vector<NumberPair>() : read_pairs(entry, "class, value");
  for (const auto& [name, value] : entry.members())
    pairs.push_back({parse_number(name).value_or(0.5), value.number(), value.place()});
  if (pairs.empty()) entry.expected("a value for each class, such as {40: 0.035, 50: 0.1}");
  std::map<Index, double> classes;
  for (const auto& [number, value, place] : pairs) {
    if (number != std::round(number) || std::abs(number) > 1e15)
      throw InputError(place, "this class is no whole number", "Give the class first, and then its value.");
    if (!classes.emplace(static_cast<Index>(number), value).second)
      throw InputError(place, fmt::format("class {} is given twice", number), "Remove one.");
  }
  return classes;
}

Series read_rating(const YamlValue& entry) {
  std::vector<Series::Row> rows;
  for (const auto& [level, discharge, place] : read_pairs(entry, "level, discharge")) {
    if (discharge < 0 || (!rows.empty() && (level <= rows.back().time || discharge < rows.back().value))) {
      throw InputError(place, fmt::format("{} m3/s at {} m is out of order", discharge, level),
                       "Give the level first. Levels must rise, and discharges start from 0 or more and never fall.");
    }
    rows.push_back({level, discharge});
  }
  if (rows.size() < 2) entry.expected("two or more pairs of a level and a discharge");
  return {rows};
}

}  // namespace freshet::detail
