// Gauges, lines and polygons, from lists or CSV files.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "sections.hpp"
#include "table/table.hpp"

namespace freshet::detail {
namespace {

/// `X (m)` is another way to write `x_m`.
std::size_t column_named(const TableRow& header, const std::string& name) {
  std::size_t column = 0;
  while (column < header.cells.size() && fmt::format("{}", fmt::join(header.words(column), "_")) != name) ++column;
  return column;
}

bool says_metres(const TableRow& row, std::size_t column) {
  static const std::set<std::vector<std::string>> spellings{{"m"}, {"metre"}, {"metres"}, {"meter"}, {"meters"}};
  return spellings.contains(row.words(column));
}

/// Points from the columns x_m and y_m. Unless they must be `named`, the first other column serves for their names.
std::vector<Gauge> points_from_table(const std::filesystem::path& file, bool named, std::size_t most) {
  std::vector<std::string> columns{"x_m", "y_m"};
  if (named) columns.insert(columns.begin(), "name");
  // With room for titles, and for an empty line after each row.
  const std::vector<TableRow> table = read_table(file, std::min(2 * most + 1000, limits::table_lines));
  const auto header = std::find_if(table.begin(), table.end(), [&](const TableRow& row) {
    return std::all_of(columns.begin(), columns.end(),
                       [&](const std::string& name) { return column_named(row, name) < row.cells.size(); });
  });
  if (header == table.end()) {
    throw InputError(file.string() + ":1", fmt::format("no row names the columns {}", fmt::join(columns, ", ")),
                     fmt::format("Start the file with: {}", fmt::join(columns, ",")));
  }
  const std::size_t x = column_named(*header, "x_m");
  const std::size_t y = column_named(*header, "y_m");
  std::size_t name = named ? column_named(*header, "name") : 0;
  while (name == x || name == y) ++name;
  std::vector<Gauge> points;
  for (auto row = header + 1; row != table.end(); ++row) {
    if (row == header + 1 && says_metres(*row, x) && says_metres(*row, y)) continue;
    row->require_no_wider_than(*header);
    const Point at{row->number(x), row->number(y)};
    if (!on_the_map.contains(at.x) || !on_the_map.contains(at.y))
      throw InputError(row->place, "this point is off any map",
                       "Give each coordinate as " + on_the_map.describe() + ".");
    points.push_back({row->text(name), at, {}, row->place});
  }
  if (points.empty())
    throw InputError(header->place, "no row follows this header", "Add the points, or leave the file out of the case.");
  return points;
}

template <class Item>
void require_own_names(const std::vector<Item>& items, const char* kind) {
  std::set<std::string> names;
  for (const Item& item : items) {
    if (!item.name.empty() && names.insert(item.name).second) continue;
    throw InputError(item.place, fmt::format("the {} name {} is empty or already taken", kind, in_quotes(item.name)),
                     fmt::format("Give each {} a name of its own.", kind));
  }
}

/// Empty unless the points come in groups of three or more, each with a label of its own.
std::string sign_of_labels(const std::vector<Gauge>& points) {
  std::vector<std::size_t> groups;
  for (std::size_t n = 0; n < points.size(); ++n) {
    if (n == 0 || points[n].name != points[n - 1].name) groups.push_back(0);
    ++groups.back();
  }
  return groups.size() > 1 && std::ranges::min(groups) >= 3 ? fmt::format("its points have {} labels", groups.size())
                                                            : "";
}

std::string sign_of_several_outlines(const Points& polygon) {
  // Outlines that are joined along the axes, as `freshet import` joins them, are joined on purpose.
  const auto is_aslant = [](Point a, Point b) { return a.x != b.x && a.y != b.y; };
  if (std::ranges::adjacent_find(polygon, is_aslant) == polygon.end()) return "";
  const auto is_first = [&](Point point) { return point.x == polygon[0].x && point.y == polygon[0].y; };
  if (polygon.size() > 6 && std::any_of(polygon.begin() + 3, polygon.end() - 3, is_first))
    return "it comes back to its first point, and goes on";
  const auto near = Polygon(polygon).find_crossing();
  return near ? fmt::format("it crosses itself on the way to ({}, {})", near->x, near->y) : "";
}

std::vector<Gauge> gauges_from_list(const YamlValue& entry) {
  std::vector<Gauge> gauges;
  for (const YamlValue& item : entry.items(limits::gauges)) {
    item.allow_keys({"name", "at"});
    gauges.push_back({item["name"].text(), item["at"].point(), {}, item.place()});
  }
  return gauges;
}

/// The rows of the table that the entry names, or none.
std::vector<Gauge> rows_named_by(const YamlValue& entry, std::size_t most) {
  return entry.is_text() ? points_from_table(entry.file(), false, most) : std::vector<Gauge>();
}

Points checked_points(const YamlValue& entry, const std::vector<Gauge>& rows, std::size_t fewest, std::size_t most) {
  Points points(rows.size());
  std::ranges::transform(rows, points.begin(), &Gauge::at);
  if (entry.is_list()) {
    for (const YamlValue& item : entry.items(most)) points.push_back(item.point());
  }
  entry.require_at_most(points.size(), most);
  if (points.size() < fewest)
    entry.expected(fmt::format("at least {} points, as a list of [x, y] or a CSV file with x_m and y_m", fewest));
  return points;
}

}  // namespace

Points read_points(const YamlValue& entry, std::size_t fewest, std::size_t most) {
  return checked_points(entry, rows_named_by(entry, most), fewest, most);
}

Points read_polygon(const YamlValue& entry, Case& flood) {
  const std::vector<Gauge> rows = rows_named_by(entry, limits::outline_points);
  Points polygon = checked_points(entry, rows, 3, limits::outline_points);
  std::string sign = sign_of_labels(rows);
  if (sign.empty()) sign = sign_of_several_outlines(polygon);
  if (!sign.empty()) {
    flood.warnings.push_back(fmt::format(
        "{}: this is taken for one polygon, but {}. If these are several outlines, give each an entry of its own.",
        entry.place(), sign));
  }
  return polygon;
}

std::vector<Line> read_lines(const YamlValue& entry) {
  std::vector<Line> lines;
  for (const YamlValue& item : entry.items()) {
    item.allow_keys({"name", "points"});
    lines.push_back({item["name"].text(), read_points(item["points"], 2), item.place()});
  }
  require_own_names(lines, "line");
  return lines;
}

std::vector<Gauge> read_gauges(const YamlValue& entry, const Grid& grid) {
  std::vector<Gauge> gauges =
      entry.is_text() ? points_from_table(entry.file(), true, limits::gauges) : gauges_from_list(entry);
  entry.require_at_most(gauges.size(), limits::gauges);
  require_own_names(gauges, "gauge");
  for (Gauge& gauge : gauges) {
    const auto cell = grid.locate(gauge.at);
    if (!cell) {
      throw InputError(gauge.place,
                       fmt::format("gauge '{}' at ({}, {}) lies outside the domain, which has {}", gauge.name,
                                   gauge.at.x, gauge.at.y, grid.describe()),
                       "Give it in the bed's coordinates.");
    }
    gauge.cell = *cell;
  }
  return gauges;
}

}  // namespace freshet::detail
