// A description of one flood, in metres and seconds. docs/case.md explains every key.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "freshet/base/date.hpp"
#include "freshet/base/geometry.hpp"
#include "freshet/base/physics.hpp"
#include "freshet/base/range.hpp"
#include "freshet/base/series.hpp"
#include "freshet/base/shapes.hpp"
#include "freshet/base/tuning.hpp"
#include "freshet/base/variables.hpp"
#include "freshet/input/structure.hpp"

namespace freshet {

struct Formula {
  std::string text;
  /// As in release 0.1, whose checkpoints have to be recognised: the last bits then depend on the machine.
  bool uses_system_maths = false;
};

/// How a raster on another grid is brought onto the case's.
enum class Resampling { nearest, bilinear, average };
inline constexpr std::array<const char*, 3> resampling_names{"nearest", "bilinear", "average"};

/// Says where a value for each cell comes from. The values are read later, by the rank that needs them.
struct FieldSource {
  std::variant<double, Formula, std::filesystem::path> from = 0.0;
  std::string place = "Case: a field";  ///< the file, line and key that named it
  std::optional<Resampling> resampling = std::nullopt;
  std::string variable{};             ///< if the file is netCDF or HDF5
  std::string units{};                ///< of the file's values, in place of those that it declares
  std::map<Index, double> classes{};  ///< the value of each, if the raster or formula gives classes
  double scale = 1;                   ///< of a raster or formula

  [[nodiscard]] const double* uniform_value() const { return std::get_if<double>(&from); }
};

/// A change to the bed, on the cells of an area and along a line.
struct Edit {
  std::string name;  ///< may be empty
  Shapes area, line;
  double width = 0;  ///< of the line
  double raise = 0;
  std::optional<double> level;  ///< in place of `raise`
};

/// A frame of an earlier run's fields.h5.
struct EarlierRun {
  std::filesystem::path file;
  Index frame = 0;
  double time = 0;
  bool has_bed = false;
  std::string place = "Case: initial.from";
};

struct Initial {
  FieldSource water;
  bool water_is_level = false;  ///< else it is a depth
  std::array<FieldSource, 2> velocity;
  std::optional<EarlierRun> from = std::nullopt;  ///< in place of the above
};

struct Friction {
  FrictionLaw law = FrictionLaw::manning;
  FieldSource coefficient;
};

/// Which end of its interval the time of a value marks.
enum class Stamp { start, end };
inline constexpr std::array<const char*, 2> stamp_names{"start", "end"};

struct RainGrid {
  std::filesystem::path file;
  std::string variable;
  double start = 0;  ///< the file's time at which the run begins
  std::string place;
  std::optional<Resampling> resampling = std::nullopt;
  std::optional<Stamp> stamp = std::nullopt;
  bool is_cumulative = false;  ///< each value includes the rain of all before it
  std::string units{};         ///< in place of those that the file declares
};

/// Rates are in mm/h.
struct Rain {
  std::optional<Series> rate;  ///< wherever nothing else is said
  std::optional<FieldSource> zones;
  std::map<Index, Series> zone_rates;
  std::optional<RainGrid> grid;

  [[nodiscard]] bool is_uniform() const { return !zones && !grid; }
};

struct Infiltration {
  SoilModel model = SoilModel::constant;
  std::vector<FieldSource> parameters;  ///< in the order and units of `parameters_of(model)`

  template <class Self>
  static void keys(Self& soil, const auto& key) {
    key("model", soil.model, soil_model_names);
    const std::vector<SoilParameter> wanted = parameters_of(soil.model);
    if constexpr (!std::is_const_v<Self>) soil.parameters.resize(wanted.size());
    for (std::size_t n = 0; n < wanted.size(); ++n)
      key(wanted[n].key, soil.parameters.at(n), Range{wanted[n].least, wanted[n].most});
  }
};

struct Boundary {
  std::string name;  ///< may be empty
  std::optional<Side> side;
  std::optional<std::array<double, 2>> range;
  Shapes polygon;
  BoundaryType type = BoundaryType::wall;
  std::optional<Series> value;
  std::optional<Series> depth;  ///< of supercritical inflow
  std::string place = "Case: boundaries";
  std::optional<Series> rating = std::nullopt;  ///< discharges, with levels in place of times

  [[nodiscard]] bool is_whole_side() const { return !range && polygon.empty(); }
};

struct Source {
  std::string name;  ///< may be empty
  std::optional<Point> at;
  double radius = 0;
  Shapes polygon;
  Series discharge;
  std::string place = "Case: sources";
};

/// A passive substance that the water carries. Its concentration may be in any unit.
struct Tracer {
  std::string name;
  FieldSource initial;
  double diffusion = 0;                  ///< m2/s
  double in_rain = 0;                    ///< its concentration there
  std::map<std::string, Series> inflow;  ///< likewise, by the name of a boundary or source; 0 in the others
};

/// Particles that are set adrift together.
struct Release {
  Points points;  ///< may be left empty for a lattice
  double time = 0;
  Shapes polygon;      ///< that the points fill, if they were not listed
  double spacing = 0;  ///< between them, in that case
  Index unlisted = 0;  ///< the number of its points, if they are left out

  [[nodiscard]] Index count() const { return points.empty() ? unlisted : std::ssize(points); }
  void for_each_point(const std::function<void(Point)>& visit) const {
    if (points.empty() && spacing > 0) for_each_in_lattice(polygon, spacing, visit);
    for (const Point point : points) visit(point);
  }
};

struct Wind {
  std::array<Series, 2> velocity;  ///< towards the east and the north
  double drag = 0.0013;
  double min_depth = 0.01;  ///< shallower water is sheltered

  static void keys(auto& wind, const auto& key) {
    key("velocity", wind.velocity, Range{-200, 200});
    key("drag", wind.drag, Range{0, 1});
    key("min_depth", wind.min_depth, Range{0, highest_ground});
  }
};

/// Whether all cells take the same steps, or each block its own multiple of the shortest.
enum class TimeStepping { global, local };
inline constexpr std::array<const char*, 2> time_stepping_names{"global", "local"};

struct TimeControl {
  std::optional<double> end;
  std::optional<Index> steps;
  double cfl = 0.45;
  double min_step = 0;                       ///< a stable step shorter than this is a stall
  std::optional<Date> start = std::nullopt;  ///< the date of time 0
  std::string start_taken_from{};            ///< the place of the input that implied it, if the case did not state it
  TimeStepping stepping = TimeStepping::global;

  [[nodiscard]] bool is_local() const { return stepping == TimeStepping::local; }
};

enum class Precision { double_precision, single_precision };
inline constexpr std::array<const char*, 2> precision_names{"double", "single"};

struct Scheme {
  Flux flux = Flux::hllc;
  int order = 1;
  Precision precision = Precision::double_precision;

  [[nodiscard]] int bytes_per_value() const { return precision == Precision::double_precision ? 8 : 4; }
};

struct Gauge {
  std::string name;
  Point at;
  CellIndex cell;
  std::string place;
};

struct Line {
  std::string name;
  Shapes points;
  std::string place;
};

struct OutputControl {
  bool fields = true;
  std::vector<std::string> variables;  ///< of fields.h5; empty: all
  int compression = 0;                 ///< its deflate level
  std::optional<double> fields_every;  ///< empty: the first and last state only
  std::optional<double> series_every;
  std::optional<double> particles_every;  ///< empty: the first and last positions only
  std::optional<double> checkpoint_every;
  bool background = true;  ///< whether frames are written while the loop goes on
  bool trace = false;      ///< whether every step of every rank is timed
  double arrival_depth = 0.01;
  std::vector<Gauge> gauges;
  std::vector<Line> lines;

  [[nodiscard]] bool writes(const std::string& variable) const {
    return fields && (variables.empty() || std::count(variables.begin(), variables.end(), variable) > 0);
  }
  [[nodiscard]] bool needs_maxima() const {
    return std::any_of(output_variables.begin(), output_variables.end(), [&](const OutputVariable& variable) {
      const bool needs_depth = variable.quantity == Quantity::max_level || variable.quantity == Quantity::peak_time;
      return variable.kind == VariableKind::maximum && (!variable.is_on_request || needs_depth) &&
             writes(variable.name);
    });
  }
};

/// A column of a CSV file. The series that share its rows came from it.
struct SeriesTable {
  std::filesystem::path file;
  std::string column;  ///< empty if the case names none
  Series series;
};

struct Case {
  std::string name = "Case";  ///< of the file that it came from
  Grid grid;
  std::string grid_place = "Case: domain";
  FieldSource bed;
  bool declared_in_metres = false;
  Initial initial;
  std::optional<Friction> friction;
  Rain rain;
  std::optional<Infiltration> infiltration;
  std::vector<Boundary> boundaries;
  std::vector<Source> sources;
  std::optional<Wind> wind;
  std::vector<Tracer> tracers;
  std::vector<Release> particles;
  TimeControl time;
  Scheme scheme;
  OutputControl output;
  Parallel parallel;
  Tuning tuning;
  TimerMode timers = TimerMode::phases;
  std::map<std::string, std::filesystem::path> files;  ///< that the case names, by key
  std::vector<std::string> warnings;
  std::map<std::string, SeriesTable> tables;  ///< by file and column
  std::string stated_crs;                     ///< as `domain.crs` names it
  Shapes mask;                                ///< if it is not empty, the cells outside it are inactive
  std::vector<Edit> edits;
  std::vector<Structure> structures;

  /// Of each boundary, then of each source.
  [[nodiscard]] std::vector<std::string> opening_names() const {
    std::vector<std::string> names;
    names.reserve(boundaries.size() + sources.size());
    for (const Boundary& boundary : boundaries) names.push_back(boundary.name);
    for (const Source& source : sources) names.push_back(source.name);
    return names;
  }
  [[nodiscard]] bool has_named_boundary() const {
    return std::any_of(boundaries.begin(), boundaries.end(), [](const Boundary& each) { return !each.name.empty(); });
  }
  /// A tracer may have the name of a variable that is on request, and then takes its place.
  [[nodiscard]] bool writes(const OutputVariable& variable) const {
    const auto has_its_name = [&](const Tracer& tracer) { return tracer.name == variable.name; };
    const bool is_left_out = output.variables.empty() || std::any_of(tracers.begin(), tracers.end(), has_its_name);
    return output.writes(variable.name) && !(variable.is_on_request && is_left_out);
  }
  /// How many variables of that kind fields.h5 has.
  [[nodiscard]] int fields_written(VariableKind kind) const {
    int count = 0;
    for (const OutputVariable& variable : output_variables) count += variable.kind == kind && writes(variable);
    for (const Tracer& tracer : tracers) count += kind == VariableKind::in_frames && output.writes(tracer.name);
    return count;
  }
  [[nodiscard]] double largest_diffusion() const {
    double largest = 0;
    for (const Tracer& tracer : tracers) largest = std::max(largest, tracer.diffusion);
    return largest;
  }
  [[nodiscard]] Index particle_count() const {
    Index count = 0;
    for (const Release& release : particles) count += release.count();
    return count;
  }
  [[nodiscard]] Periodicity periodicity() const { return {is_periodic(west), is_periodic(south)}; }
  [[nodiscard]] bool is_periodic(Side side) const {
    return std::any_of(boundaries.begin(), boundaries.end(), [&](const Boundary& boundary) {
      return boundary.side == side && boundary.type == BoundaryType::periodic;
    });
  }
};

/// visit(section, term) for each optional source term of a Case, which may be const. A term lists its `keys`, by which
/// it is read, checked and written out again.
void for_each_source_term(auto& flood, const auto& visit) {
  visit("infiltration", flood.infiltration);
  visit("wind", flood.wind);
}

/// visit(field, allowed) for the keys of those terms that are fields.
void for_each_parameter(auto& flood, const auto& visit) {
  for_each_source_term(flood, [&](const char* /*section*/, auto& term) {
    if (!term) return;
    term->keys(*term, [&](const char* /*key*/, auto& value, [[maybe_unused]] const auto& allowed) {
      if constexpr (std::is_same_v<std::decay_t<decltype(value)>, FieldSource>) visit(value, allowed);
    });
  });
}

/// Pointers to every field.
template <class AnyCase>
auto fields_of(AnyCase& flood) {
  std::vector fields{&flood.bed, &flood.initial.water};
  for (auto& component : flood.initial.velocity) fields.push_back(&component);
  if (flood.friction) fields.push_back(&flood.friction->coefficient);
  if (flood.rain.zones) fields.push_back(&*flood.rain.zones);
  for_each_parameter(flood, [&](auto& field, Range /*allowed*/) { fields.push_back(&field); });
  for (auto& tracer : flood.tracers) fields.push_back(&tracer.initial);
  return fields;
}

// Release 0.1's names.
inline constexpr std::array<const char*, 7> variable_names{"bed",       "depth",     "discharge_x", "discharge_y",
                                                           "max_depth", "max_speed", "arrival_time"};

}  // namespace freshet
