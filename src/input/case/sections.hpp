// The parts of a case file that have a source file to themselves.
#pragma once

#include "case_check.hpp"
#include "shapes/features.hpp"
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
/// Throws unless the raster lies on the case's grid, or is to be resampled and can be. One that lies on a resampled
/// bed's raster is resampled too. May add warnings to the case.
void check_against_domain(const YamlValue& entry, FieldSource& source, Case& flood);
/// Adds a warning to the case if the series misses a part of the run.
Series read_series(const YamlValue& entry, Range allowed, Case& flood);
/// Rates in mm/h, from the millimetres that fall in each interval.
Series read_depths(const YamlValue& entry, std::optional<Stamp> stamp, Case& flood);
/// Adds a warning to the case if it looks like several.
Shapes read_polygon(const YamlValue& entry, Case& flood);
/// Here a table's labels always divide it into parts.
Shapes read_area(const YamlValue& entry, Case& flood);
Shapes read_line(const YamlValue& entry, Case& flood);
Points read_points(const YamlValue& entry, std::size_t most, Case& flood);
std::vector<Edit> read_edits(const YamlValue& entry, Case& flood);
/// Empty if the entry names none.
std::optional<ShapeFile> shape_file_of(const YamlValue& entry);
/// Of a GIS file, in the bed's coordinates.
std::vector<Feature> features_in(const ShapeFile& file, const YamlValue& entry, Case& flood);
Shapes shapes_among(const std::vector<Feature>& parts, FeatureKind kind, const ShapeFile& file);
std::map<Index, double> read_classes(const YamlValue& entry);
Series read_rating(const YamlValue& entry);

Initial read_initial(const YamlValue& entry, Case& flood);
void read_structures(const YamlValue& entry, Case& flood);
void read_rain(const YamlValue& entry, Case& flood);
void read_boundaries(const YamlValue& entry, Case& flood);
void read_sources(const YamlValue& entry, Case& flood);
void read_tracers(const YamlValue& entry, Case& flood);
void read_particles(const YamlValue& entry, Case& flood);
OutputControl read_output(const YamlValue& entry, Case& flood);
std::vector<Gauge> read_gauges(const YamlValue& entry, Case& flood);
std::vector<Line> read_lines(const YamlValue& entry, Case& flood);
Parallel read_parallel(const YamlValue& entry);
Tuning read_tuning(const YamlValue& entry);

}  // namespace freshet::detail
