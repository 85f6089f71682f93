// The parts of a case file that have a source file to themselves.
#pragma once

#include "case_check.hpp"
#include "yaml_value.hpp"

namespace freshet::detail {

/// Fills in the grid and the bed.
void read_domain(const YamlValue& domain, Case& flood);
/// Any field but the bed. A raster must lie on the case's grid, unless it is to be resampled.
FieldSource read_field(const YamlValue& entry, Case& flood);
/// `entry` names the raster of `source`, and begins any complaint about it.
Grid grid_of_raster(const YamlValue& entry, const FieldSource& source, Case& flood);
/// Throws unless the values of each raster can be converted to those of its field.
void check_declared_values(Case& flood);
/// Throws unless the raster lies on the case's grid, or is to be resampled and can be. May add warnings to the case.
void check_against_domain(const YamlValue& entry, const FieldSource& source, Case& flood);
/// Adds a warning to the case if the series misses a part of the run.
Series read_series(const YamlValue& entry, Range allowed, Case& flood);
/// Rates in mm/h, from the millimetres that fall in each interval.
Series read_depths(const YamlValue& entry, std::optional<Stamp> stamp, Case& flood);
/// Adds a warning to the case if it looks like several.
Points read_polygon(const YamlValue& entry, Case& flood);
Points read_points(const YamlValue& entry, std::size_t fewest, std::size_t most = limits::outline_points);

void read_rain(const YamlValue& entry, Case& flood);
void read_boundaries(const YamlValue& entry, Case& flood);
void read_sources(const YamlValue& entry, Case& flood);
void read_tracers(const YamlValue& entry, Case& flood);
void read_particles(const YamlValue& entry, Case& flood);
OutputControl read_output(const YamlValue& entry, const Case& flood);
std::vector<Gauge> read_gauges(const YamlValue& entry, const Grid& grid);
std::vector<Line> read_lines(const YamlValue& entry);
Parallel read_parallel(const YamlValue& entry);
Tuning read_tuning(const YamlValue& entry);

}  // namespace freshet::detail
