// Shapes from GIS files, brought into the bed's coordinates.
#include <fmt/format.h>

#include "freshet/base/error.hpp"
#include "raster/crs.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

bool is_on_the_globe(const Feature& part) {
  return std::ranges::all_of(part.points, [](Point at) { return std::abs(at.x) <= 360 && std::abs(at.y) <= 90; });
}

void bring_to_bed(Features& found, const std::string& place, Case& flood) {
  const std::string& crs = flood.grid.crs_wkt;
  if (found.crs_wkt.empty() || horizontal_crs(found.crs_wkt) == horizontal_crs(crs)) return;
  // GeoJSON claims degrees unless it says otherwise, but is often written in metres.
  const bool is_mislabelled =
      units_of_crs(found.crs_wkt).is_geographic && !std::ranges::all_of(found.parts, is_on_the_globe);
  if (crs.empty() || is_mislabelled) {
    flood.warnings.push_back(
        fmt::format("{}: {}, so its numbers are taken for the bed's coordinates.", place,
                    is_mislabelled ? "it claims to be in degrees, but cannot be" : "the bed has no CRS (domain.crs)"));
    return;
  }
  const Transformation transform = transformation(found.crs_wkt, crs);
  if (!transform) throw InputError(place, "its CRS cannot be made the bed's", "Reproject it with ogr2ogr -t_srs.");
  for (Feature& part : found.parts) transform(part.points);
}

}  // namespace

std::optional<ShapeFile> shape_file_of(const YamlValue& entry) {
  if (entry.is_text()) return ShapeFile{entry.file()};
  if (!entry.is_map()) return std::nullopt;
  entry.allow_keys({"file", "layer", "where"});
  const auto text = [&](const char* key) { return entry[key].given() ? entry[key].text() : ""; };
  return ShapeFile{entry["file"].file(), text("layer"), text("where")};
}

std::vector<Feature> features_in(const ShapeFile& file, const YamlValue& entry, Case& flood) {
  const std::string place = fmt::format("{}: {}", entry.place(), file.path.string());
  Features found = read_features(file, place, !flood.grid.crs_wkt.empty());
  if (found.parts.empty()) throw InputError(place, "it has no shape", "Check the file, its layer and any condition.");
  bring_to_bed(found, place, flood);
  bool is_near = false;
  for (const Feature& part : found.parts) {
    for (const Point at : part.points) {
      if (!on_the_map.contains(at.x) || !on_the_map.contains(at.y))
        throw InputError(place, fmt::format("'{}' has no place on the bed's map", part.name), "Check the file's CRS.");
    }
    is_near = is_near || cells_near(part.points, 0, flood.grid, flood.grid.box()).cells() > 0;
  }
  if (!is_near) {
    const Point first = found.parts.front().points.front();
    throw InputError(place,
                     fmt::format("it lies near ({:.8g}, {:.8g}), off the domain, which has {}", first.x, first.y,
                                 flood.grid.describe()),
                     flood.grid.crs_wkt.empty() ? "Name the bed's CRS with domain.crs." : "Check the file's CRS.");
  }
  return std::move(found.parts);
}

Shapes shapes_among(const std::vector<Feature>& parts, FeatureKind kind, const ShapeFile& file) {
  Shapes shapes;
  shapes.file = file;
  for (const Feature& part : parts) {
    if (part.kind != kind) continue;
    const bool is_reversed = kind == FeatureKind::area && (signed_area(part.points) < 0) != part.is_hole;
    shapes.starts.push_back(shapes.size());
    shapes.insert(shapes.end(), part.points.begin(), part.points.end());
    if (is_reversed) std::reverse(shapes.end() - std::ssize(part.points), shapes.end());
  }
  return shapes;
}

}  // namespace freshet::detail
