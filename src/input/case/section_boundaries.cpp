// Where water enters and leaves: boundaries and sources.
#include <fmt/format.h>

#include <set>

#include "freshet/base/text.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

void read_extent(const YamlValue& item, Boundary& boundary, Case& flood) {
  if (item["polygon"].given()) boundary.polygon = read_polygon(item["polygon"], flood);
  if (item["side"].given()) boundary.side = item["side"].choice<Side>(side_names);
  if (!item["range"].given()) return;
  if (!boundary.polygon.empty()) item["range"].fail("a polygon is given too", "Keep one of the two.");
  const auto ends = item["range"].pair("[from, to]");
  boundary.range = {std::min(ends[0].number(), ends[1].number()), std::max(ends[0].number(), ends[1].number())};
}

/// Names head the columns of one table.
std::string read_name(const YamlValue& entry, std::set<std::string>& taken) {
  if (!entry.given()) return "";
  std::string name = entry.text();
  if (!taken.insert(name).second) {
    entry.fail(fmt::format("the name {} is already taken", in_quotes(name)),
               "Give each boundary and source a name of its own.");
  }
  return name;
}

}  // namespace

void read_boundaries(const YamlValue& entry, Case& flood) {
  std::set<std::string> names;
  for (const YamlValue& item : entry.items()) {
    item.allow_keys({"side", "type", "name", "range", "polygon", "value", "depth"});
    Boundary boundary;
    boundary.place = item.place();
    boundary.name = read_name(item["name"], names);
    read_extent(item, boundary, flood);
    boundary.type = item["type"].choice<BoundaryType>(boundary_type_names);
    if (boundary.type == BoundaryType::rating)
      boundary.rating = read_rating(item["value"]);
    else if (item["value"].given())
      boundary.value = read_series(item["value"], allowed_value(boundary.type), flood);
    if (item["depth"].given()) boundary.depth = read_series(item["depth"], allowed_jet_depth, flood);
    flood.boundaries.push_back(boundary);
  }
}

void read_sources(const YamlValue& entry, Case& flood) {
  std::set<std::string> names;
  for (const Boundary& boundary : flood.boundaries) names.insert(boundary.name);
  for (const YamlValue& item : entry.items()) {
    item.allow_keys({"at", "radius", "polygon", "discharge", "name"});
    Source source;
    source.place = item.place();
    source.name = read_name(item["name"], names);
    if (item["polygon"].given()) {
      if (item["at"].given() || item["radius"].given())
        item["polygon"].fail("at or radius is given too", "Keep one shape.");
      source.polygon = read_polygon(item["polygon"], flood);
    }
    if (item["at"].given()) source.at = item["at"].point();
    if (item["radius"].given()) source.radius = item["radius"].number();
    source.discharge = read_series(item["discharge"], allowed_discharge, flood);
    flood.sources.push_back(source);
  }
}

}  // namespace freshet::detail
