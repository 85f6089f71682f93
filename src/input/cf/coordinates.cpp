#include "coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "projections.hpp"
#include "raster/crs.hpp"
#include "units/units.hpp"

namespace freshet::detail::cf {
namespace {

Role role_of_word(const std::string& word) {
  static const std::map<Role, std::vector<std::string>> words{
      {Role::time, {"t", "time", "valid_time", "step", "forecast_period"}},
      {Role::y,
       {"y", "lat", "latitude", "rlat", "northing", "grid_latitude", "projection_y_coordinate", "degrees_north"}},
      {Role::x,
       {"x", "lon", "longitude", "rlon", "easting", "grid_longitude", "projection_x_coordinate", "degrees_east"}}};
  for (const auto& [role, names] : words) {
    if (std::ranges::count(names, lower_case(word)) > 0) return role;
  }
  return Role::unknown;
}

std::string last_part(const std::string& name) { return std::filesystem::path(name).filename().string(); }

double unit_of_coordinates(const File& file, const Variable& variable) {
  for (const std::string& name : variable.dimensions) {
    const auto axis = file.find_beside(variable, name);
    if (axis && role_of(*axis) == Role::x) return factor_between(axis->attributes.text("units"), "m").value_or(1);
  }
  return 1;
}

}  // namespace

Role role_of(const Variable& coordinate) {
  const Attributes& about = coordinate.attributes;
  if (about.text("units").find(" since ") != std::string::npos) return Role::time;
  for (const std::string& word :
       {about.text("axis"), about.text("standard_name"), last_part(coordinate.name), about.text("units")}) {
    if (const Role role = role_of_word(word); role != Role::unknown) return role;
  }
  return Role::unknown;
}

bool is_in_degrees(const Variable& coordinate) {
  const std::string units = lower_case(coordinate.attributes.text("units"));
  const std::string name = lower_case(last_part(coordinate.name));
  return units.starts_with("deg") || (names_no_unit(units) && (name.starts_with("lat") || name.starts_with("lon")));
}

void set_coordinates(const File& file, Dimension& dimension, std::unique_ptr<Variable> values) {
  if (!values || values->shape != hdf5::Shape{static_cast<hsize_t>(dimension.length)}) return;
  dimension.role = role_of(*values);
  dimension.bounds = file.find_beside(*values, values->attributes.text("bounds"));
  if (dimension.bounds && dimension.bounds->shape != hdf5::Shape{values->shape[0], 2})
    throw hdf5::Failure(fmt::format("the bounds of {} are not two for each value", last_part(values->name)));
  dimension.values = std::move(values);
}

Dimension dimension_of(const File& file, const Variable& variable, std::size_t place, const std::string& usual_name) {
  const std::string& name = variable.dimensions.at(place);
  Dimension dimension{place, static_cast<Index>(variable.shape[place]), role_of_word(last_part(name)), {}, {}};
  set_coordinates(file, dimension, file.find_beside(variable, name));
  // Classic tools write time(t), or x(ncols).
  const Role role = dimension.role;
  if (!dimension.values && (role == Role::unknown || role == role_of_word(usual_name)))
    set_coordinates(file, dimension, file.find_beside(variable, usual_name));
  return dimension;
}

std::vector<std::unique_ptr<Variable>> auxiliary_coordinates(const File& file, const Variable& variable) {
  std::vector<std::unique_ptr<Variable>> found;
  for (const std::string& name : variable.attributes.words("coordinates")) {
    if (auto coordinate = file.find_beside(variable, name)) found.push_back(std::move(coordinate));
  }
  return found;
}

Mapping mapping_of(const File& file, const Variable& variable) {
  std::string name = variable.attributes.text("grid_mapping");
  name = name.substr(0, name.find(':'));  // the long form is "crs: x y"
  std::unique_ptr<Variable> mapping = file.find_beside(variable, name);
  for (auto& coordinate : auxiliary_coordinates(file, variable)) {
    if (!mapping && coordinate->attributes.contains("crs_wkt")) mapping = std::move(coordinate);
  }
  if (!mapping) {
    const std::string wkt = variable.attributes.text("esri_pe_string");
    if (name.empty() || !wkt.empty()) return {wkt, ""};
    return {"", fmt::format("its grid_mapping, {}, is not in the file", in_quotes(name))};
  }
  const Attributes& about = mapping->attributes;
  for (const char* key : {"crs_wkt", "spatial_ref"}) {
    if (!about.text(key).empty()) return {about.text(key), ""};
  }
  std::string wkt;
  for (const char* key : {"proj4", "proj4_params", "proj4text", "proj4_string", "epsg_code"}) {
    if (wkt.empty()) wkt = crs_from_code(about.text(key));
  }
  if (wkt.empty()) wkt = crs_from_code(proj_string_of(about, unit_of_coordinates(file, variable)));
  if (!wkt.empty()) return {wkt, ""};
  return {"", fmt::format("its grid_mapping, {}, has no crs_wkt, and {}", in_quotes(name), why_no_crs_is_known)};
}

double factor_to_map(const Variable& coordinate, const std::string& crs_wkt, const std::string& place) {
  const std::string units = coordinate.attributes.text("units");
  if (names_no_unit(units) || is_in_degrees(coordinate)) return 1;
  const auto metres = factor_between(units, "m");
  if (!metres) {
    throw InputError(
        place, fmt::format("its coordinate {} is in {}, not metres", last_part(coordinate.name), in_quotes(units)),
        fmt::format("Give it the units m or km.{}", unit_library::advice));
  }
  const double factor = *metres / units_of_crs(crs_wkt).horizontal;
  // Files say "ft" for the survey foot too, and far from the origin that would matter.
  return std::abs(factor - 1) < 1e-5 ? 1 : factor;
}

}  // namespace freshet::detail::cf
