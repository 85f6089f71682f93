// How much the readers take. Each limit lies well above real use, and docs/files.md lists them all.
#pragma once

#include <cstddef>

namespace freshet::detail::limits {

inline constexpr std::size_t yaml_bytes = 4'000'000;
inline constexpr std::size_t yaml_depth = 32;
inline constexpr std::size_t formula_bytes = 10'000;

inline constexpr std::size_t text_bytes = 256'000'000;
inline constexpr std::size_t table_lines = 2'000'000;
inline constexpr std::size_t table_cells = 20'000'000;
inline constexpr std::size_t table_columns = 100'000;
inline constexpr std::size_t cell_bytes = 10'000;

/// Of each kind: boundaries, sources, structures, edits, lines, rain zones and releases of particles.
inline constexpr std::size_t items = 10'000;
inline constexpr std::size_t tracers = 1'000;
inline constexpr std::size_t gauges = 100'000;
inline constexpr std::size_t outline_points = 100'000;
/// In one GIS file.
inline constexpr std::size_t shape_points = 5'000'000;
inline constexpr std::size_t particles = 10'000'000;
/// Of each kind of output.
inline constexpr double samples = 1e8;

/// Along each axis of gridded rain, time included, and of a raster that is resampled.
inline constexpr std::size_t pixels_per_side = 10'000'000;
/// Of gridded rain that gives a longitude and a latitude for each, as every rank holds those.
inline constexpr std::size_t pixels_with_coordinates = 25'000'000;
/// Under the domain, of a raster that is averaged: in all, and for each cell. It may pass either.
inline constexpr double pixels_to_average = 1e9;
inline constexpr double pixels_to_a_cell = 1e4;
inline constexpr double smallest_cell = 1e-9;
inline constexpr double largest_cell = 1e9;
inline constexpr double farthest_coordinate = 1e12;

}  // namespace freshet::detail::limits
