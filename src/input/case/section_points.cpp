// Gauges, lines, polygons and edits, from lists or files.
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

/// The runs of rows that share a label, if each has at least `fewest`. Otherwise all the rows are one part,
/// unless labels `must_group` and some do.
std::vector<Feature> parts_by_label(const std::vector<Gauge>& rows, FeatureKind kind, std::size_t fewest,
                                    bool must_group) {
  std::vector<Feature> parts;
  Points all;
  for (const Gauge& row : rows) {
    if (parts.empty() || row.name != parts.back().name) parts.push_back({kind, row.name, {}});
    parts.back().points.push_back(row.at);
    all.push_back(row.at);
  }
  const auto is_short = [&](const Feature& part) { return part.points.size() < fewest; };
  const auto stray = std::ranges::find_if(parts, is_short);
  if (stray == parts.end()) return parts;
  if (must_group && !std::ranges::all_of(parts, is_short)) {
    throw InputError(std::ranges::find(rows, stray->name, &Gauge::name)->place,
                     fmt::format("the shape {} has fewer than {} points", in_quotes(stray->name), fewest),
                     "Complete it, or remove its rows.");
  }
  return {{kind, "", all}};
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

constexpr std::array<std::size_t, 3> fewest_points{1, 2, 3};  // by FeatureKind
constexpr std::array<const char*, 3> kind_names{"points", "lines", "polygons"};

/// A list or a table is taken to be of that kind. A GIS file knows its own.
std::vector<Feature> read_parts(const YamlValue& entry, const std::optional<ShapeFile>& file, FeatureKind kind,
                                Case& flood, bool must_group = true, std::size_t most = limits::outline_points) {
  if (file && is_gis_file(file->path)) return features_in(*file, entry, flood);
  if (file && !(file->layer + file->where).empty())
    entry.fail("a table has no layers and takes no condition", "Remove those keys, or give a GIS file.");
  std::vector<Gauge> rows = file ? points_from_table(file->path, false, most) : std::vector<Gauge>();
  if (entry.is_list()) {
    for (const YamlValue& item : entry.items(most)) rows.push_back({"", item.point(), {}, ""});
  }
  entry.require_at_most(rows.size(), most);
  const std::size_t fewest = fewest_points.at(static_cast<int>(kind));
  if (rows.size() < fewest)
    entry.expected(fmt::format("at least {} points, as a list of [x, y] or a CSV file with x_m and y_m", fewest));
  return parts_by_label(rows, kind, kind == FeatureKind::point ? rows.size() : fewest, must_group);
}

/// The outline of a polygon may serve as a line.
std::vector<Feature> parts_of_kind(std::vector<Feature> parts, FeatureKind kind, const YamlValue& entry) {
  for (Feature& part : parts) {
    if (kind == FeatureKind::line && part.kind == FeatureKind::area) part.kind = kind;
    if (part.kind == kind) continue;
    const char* const wanted = kind_names.at(static_cast<int>(kind));
    entry.fail(fmt::format("this needs {}, but the file has {}", wanted, kind_names.at(static_cast<int>(part.kind))),
               fmt::format("Give a layer of {}, or choose with {{file: FILE, where: CONDITION}}.", wanted));
  }
  return parts;
}

Points all_points_of(const std::vector<Feature>& parts) {
  Points points;
  for (const Feature& part : parts) points.insert(points.end(), part.points.begin(), part.points.end());
  return points;
}

Shapes shapes_of(const std::vector<Feature>& parts, FeatureKind kind, const std::optional<ShapeFile>& file) {
  if (file) return shapes_among(parts, kind, *file);
  return parts.front().kind == kind ? parts.front().points : Points();
}

Shapes read_shapes(const YamlValue& entry, FeatureKind kind, Case& flood) {
  const std::optional<ShapeFile> file = shape_file_of(entry);
  return shapes_of(parts_of_kind(read_parts(entry, file, kind, flood), kind, entry), kind, file);
}

/// As in release 0.1, a table that is named by itself is one shape, whatever its labels.
bool is_one_shape(const YamlValue& entry) { return entry.is_text() ? !is_gis_file(entry.file()) : !entry.is_map(); }

std::vector<Gauge> gauges_from_file(const ShapeFile& file, const YamlValue& entry, Case& flood) {
  if (!is_gis_file(file.path)) return points_from_table(file.path, true, limits::gauges);
  std::vector<Gauge> gauges;
  for (const Feature& part : parts_of_kind(features_in(file, entry, flood), FeatureKind::point, entry))
    gauges.push_back({part.name, part.points.front(), {}, fmt::format("{}: {}", entry.place(), file.path.string())});
  return gauges;
}

}  // namespace

Points read_points(const YamlValue& entry, std::size_t most, Case& flood) {
  constexpr FeatureKind kind = FeatureKind::point;
  return all_points_of(parts_of_kind(read_parts(entry, shape_file_of(entry), kind, flood, false, most), kind, entry));
}

Shapes read_area(const YamlValue& entry, Case& flood) { return read_shapes(entry, FeatureKind::area, flood); }
Shapes read_line(const YamlValue& entry, Case& flood) { return read_shapes(entry, FeatureKind::line, flood); }

Shapes read_polygon(const YamlValue& entry, Case& flood) {
  if (!is_one_shape(entry)) return read_area(entry, flood);
  const std::vector<Feature> parts = read_parts(entry, shape_file_of(entry), FeatureKind::area, flood, false);
  Points polygon = all_points_of(parts);
  const std::string sign =
      parts.size() > 1 ? fmt::format("its points have {} labels", parts.size()) : sign_of_several_outlines(polygon);
  if (!sign.empty()) {
    flood.warnings.push_back(
        fmt::format("{}: this is taken for one polygon, but {}. If these are several outlines, {}.", entry.place(),
                    sign, parts.size() > 1 ? "write {file: FILE}" : "give each an entry of its own"));
  }
  return polygon;
}

std::vector<Edit> read_edits(const YamlValue& entry, Case& flood) {
  constexpr Range height{-highest_ground, highest_ground};
  std::vector<Edit> edits;
  for (const YamlValue& item : entry.items()) {
    item.allow_keys({"name", "shapes", "raise", "level", "width"});
    if (item["raise"].given() == item["level"].given())
      item.fail("an edit needs either raise or level", "Give one. A raise below 0 digs.");
    Edit& edit = edits.emplace_back();
    if (item["name"].given()) edit.name = item["name"].text();
    if (item["raise"].given()) edit.raise = item["raise"].number(height);
    if (item["level"].given()) edit.level = item["level"].number(height);
    if (item["width"].given()) edit.width = item["width"].number({0, highest_ground});

    const YamlValue shapes = item["shapes"];
    const bool is_line =
        item["width"].given() || (shapes.is_list() && shapes.items(limits::outline_points).size() == 2);
    const std::optional<ShapeFile> file = shape_file_of(shapes);
    const std::vector<Feature> parts = read_parts(shapes, file, is_line ? FeatureKind::line : FeatureKind::area, flood);
    if (std::ranges::count(parts, FeatureKind::point, &Feature::kind) > 0)
      shapes.fail("an edit needs polygons or lines, but the file has points", "Give another layer.");
    edit.area = shapes_of(parts, FeatureKind::area, file);
    edit.line = shapes_of(parts, FeatureKind::line, file);
    if (cells_near(all_points_of(parts), edit.width / 2, flood.grid, flood.grid.box()).cells() == 0)
      shapes.fail("this lies off the domain, which has " + flood.grid.describe(), "Give it in the bed's coordinates.");
  }
  return edits;
}

std::vector<Line> read_lines(const YamlValue& entry, Case& flood) {
  std::vector<Line> lines;
  for (const YamlValue& item : entry.items()) {
    item.allow_keys({"name", "points"});
    const YamlValue points = item["points"];
    const Shapes line =
        is_one_shape(points)
            ? Shapes(all_points_of(read_parts(points, shape_file_of(points), FeatureKind::line, flood, false)))
            : read_line(points, flood);
    lines.push_back({item["name"].text(), line, item.place()});
  }
  require_own_names(lines, "line");
  return lines;
}

std::vector<Gauge> read_gauges(const YamlValue& entry, Case& flood) {
  const Grid& grid = flood.grid;
  const std::optional<ShapeFile> file = entry.is_map() && !entry["file"].given() ? std::nullopt : shape_file_of(entry);
  std::vector<Gauge> gauges = file ? gauges_from_file(*file, entry, flood) : gauges_from_list(entry);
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
