// Tables of two numbers that are no series: the values of classes, and rating curves.
#include <fmt/format.h>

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

/// The two columns that hold numbers. Others, such as the names of classes, are passed over.
std::vector<NumberPair> pairs_in_table(const std::filesystem::path& file, const char* meaning) {
  std::vector<NumberPair> pairs;
  std::vector<std::size_t> columns;
  const TableRow* header = nullptr;
  const std::vector<TableRow> table = read_table(file);
  for (const TableRow& row : table) {
    std::vector<std::size_t> numbers;
    for (std::size_t n = 0; n < row.cells.size(); ++n) {
      if (row.holds_number(n)) numbers.push_back(n);
    }
    if (columns.empty() && numbers.empty()) {
      header = &row;
      continue;
    }
    if (header != nullptr && header->cells.size() > 1) row.require_no_wider_than(*header);
    if (columns.empty()) columns = numbers;
    if (columns.size() != 2 || numbers.size() > 2) {
      throw InputError(row.place, fmt::format("the numbers in this row come to {}", numbers.size()),
                       fmt::format("Give two: {}.", meaning));
    }
    pairs.push_back({row.number(columns[0]), row.number(columns[1]), row.place});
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
