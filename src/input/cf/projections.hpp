// The parameters of a CF grid mapping, as PROJ names them. GDAL's netCDF driver would do this too, but it drops the
// unit of the false easting in some files and a rotated pole in others.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "file.hpp"

namespace freshet::detail::cf {

/// Empty for a projection that is not listed. `unit` is that of the coordinates, in metres.
inline std::string proj_string_of(const Attributes& mapping, double unit) {
  static const std::map<std::string, std::string> projections{{"albers_conical_equal_area", "aea"},
                                                              {"azimuthal_equidistant", "aeqd"},
                                                              {"lambert_azimuthal_equal_area", "laea"},
                                                              {"lambert_conformal_conic", "lcc"},
                                                              {"lambert_cylindrical_equal_area", "cea"},
                                                              {"latitude_longitude", "longlat"},
                                                              {"mercator", "merc"},
                                                              {"orthographic", "ortho"},
                                                              {"polar_stereographic", "stere"},
                                                              {"rotated_latitude_longitude", "ob_tran +o_proj=longlat"},
                                                              {"sinusoidal", "sinu"},
                                                              {"stereographic", "stere"},
                                                              {"transverse_mercator", "tmerc"}};
  struct Parameter {
    const char* in_cf;
    const char* in_proj;
    double factor = 1;
    double shift = 0;
  };
  const std::vector<Parameter> parameters{{"latitude_of_projection_origin", "lat_0"},
                                          {"longitude_of_projection_origin", "lon_0"},
                                          {"longitude_of_central_meridian", "lon_0"},
                                          {"straight_vertical_longitude_from_pole", "lon_0"},
                                          {"scale_factor_at_central_meridian", "k_0"},
                                          {"scale_factor_at_projection_origin", "k_0"},
                                          {"false_easting", "x_0", unit},
                                          {"false_northing", "y_0", unit},
                                          {"grid_north_pole_latitude", "o_lat_p"},
                                          {"grid_north_pole_longitude", "lon_0", 1, 180},
                                          {"north_pole_grid_longitude", "o_lon_p"},
                                          {"longitude_of_prime_meridian", "pm"},
                                          {"earth_radius", "R"},
                                          {"semi_major_axis", "a"},
                                          {"semi_minor_axis", "b"},
                                          {"inverse_flattening", "rf"}};
  const auto projection = projections.find(mapping.text("grid_mapping_name"));
  if (projection == projections.end()) return "";
  std::string text = "+proj=" + projection->second;
  for (const auto& [in_cf, in_proj, factor, shift] : parameters) {
    const std::vector<double> values = mapping.numbers(in_cf);
    // Zero is the default of each, and the inverse flattening of a sphere.
    if (!values.empty() && values.front() * factor + shift != 0)
      text += fmt::format(" +{}={}", in_proj, values.front() * factor + shift);
  }
  if (const std::vector<double> parallels = mapping.numbers("standard_parallel"); !parallels.empty()) {
    const bool is_conic = projection->second == "aea" || projection->second == "lcc";
    text += is_conic ? fmt::format(" +lat_1={} +lat_2={}", parallels.front(), parallels.back())
                     : fmt::format(" +lat_ts={}", parallels.front());
  }
  if (mapping.contains("towgs84")) text += fmt::format(" +towgs84={}", fmt::join(mapping.numbers("towgs84"), ","));
  return mapping.contains("earth_radius") || mapping.contains("semi_major_axis") ? text : text + " +ellps=WGS84";
}

}  // namespace freshet::detail::cf
