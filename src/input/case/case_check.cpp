#include "case_check.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "freshet/input/case_file.hpp"

namespace freshet {
namespace detail {
namespace {

/// Checks the values under one key.
struct Check {
  const std::function<std::string(const std::string&)>& place_of;
  std::string key;

  Check operator[](const auto& name) const { return {place_of, fmt::format("{}.{}", key, name)}; }
  [[noreturn]] void fail(const std::string& problem, const std::string& cure) const {
    throw InputError(place_of(key), problem, cure);
  }

  void operator()(double value, Range allowed) const {
    if (!std::isfinite(value) || !allowed.contains(value))
      fail(fmt::format("{} is out of range", value), "Give " + allowed.describe() + ".");
  }
  void operator()(const Series& series, Range allowed) const {
    if (series.rows.empty()) fail("this series is empty", "Give it a row.");
    for (std::size_t n = 0; n < series.rows.size(); ++n) {
      if (!std::isfinite(series.rows[n].time) || (n > 0 && series.rows[n].time <= series.rows[n - 1].time))
        fail(fmt::format("time {} is out of order", series.rows[n].time),
             "Put the rows in order, with each time once.");
      (*this)(series.rows[n].value, allowed);
    }
  }
  void operator()(const std::array<Series, 2>& vector, Range allowed) const {
    for (const Series& component : vector) (*this)(component, allowed);
  }
  template <class Value>
  void operator()(const std::optional<Value>& value, Range allowed) const {
    if (value) (*this)(*value, allowed);
  }
  void operator()(const std::array<double, 2>& pair, Range allowed) const {
    for (const double value : pair) (*this)(value, allowed);
  }
  /// Its values are checked as they are read.
  void operator()(const FieldSource& /*field*/, Range /*allowed*/) const {}
  template <class Enum, std::size_t count>
  void operator()(Enum choice, const std::array<const char*, count>& /*names*/) const {
    (*this)(static_cast<int>(choice), Range{0, count - 1});
  }
};

void check_boundary(const Check& check, const Case& flood, const Boundary& boundary) {
  if (!boundary.side && boundary.polygon.size() < 3)
    check["side"].fail("this is missing", "Give one of west, east, south, north; or a polygon.");
  const BoundaryValue value = value_for(boundary.type);
  if (value == BoundaryValue::slope && !flood.friction)
    check["type"].fail("uniform flow needs friction", "Add friction, or use type critical.");
  if (value == BoundaryValue::none && boundary.value)
    check["value"].fail(fmt::format("type {} takes no value", name_of(boundary.type, boundary_type_names)),
                        "Remove it, or change the type.");
  if ((value == BoundaryValue::rating) != (boundary.rating && boundary.rating->rows.size() > 1))
    check["value"].fail("type rating, and no other, needs a curve", "Give two or more [level, discharge] pairs.");
  check["value"](boundary.rating, Range{0, allowed_discharge.most});
  if (value != BoundaryValue::none && value != BoundaryValue::slope && !boundary.rating && !boundary.value)
    check["value"].fail("this is missing",
                        "Give a number, a list of [time_s, value] pairs, or the path of a CSV file.");
  if (value != BoundaryValue::discharge && boundary.depth)
    check["depth"].fail("only type discharge takes a depth", "Give the depth as value.");
  check["value"](boundary.value, allowed_value(boundary.type));
  check["depth"](boundary.depth, allowed_jet_depth);

  const bool is_periodic = boundary.type == BoundaryType::periodic;
  if (is_periodic && !boundary.is_whole_side())
    check.fail("only a whole side can be periodic", "Remove the range or polygon.");
  // Only whole sides can clash, and there are few of those.
  for (const Boundary& other : boundary.is_whole_side() ? std::span(flood.boundaries) : std::span<const Boundary>()) {
    if (&other == &boundary || other.side != boundary.side || !other.polygon.empty()) continue;
    if (other.is_whole_side() ? &other < &boundary : is_periodic)
      check.fail(fmt::format("the {} side already has a boundary", side_names.at(*boundary.side)), "Remove one.");
  }
  if (const Side across = opposite(boundary.side.value_or(west)); is_periodic && !flood.is_periodic(across))
    check.fail("periodic sides come in pairs", fmt::format("Add {{side: {}, type: periodic}}.", side_names.at(across)));
}

void check_source(const Check& check, const Case& /*flood*/, const Source& source) {
  if (!source.at && source.polygon.size() < 3)
    check["at"].fail("this is missing", "Give a point, [x, y], or else a polygon.");
  check["radius"](source.radius, not_negative);
  check["discharge"](source.discharge, allowed_discharge);
}

void check_link(const Check& check, const Grid& grid, const Structure& link) {
  const auto [from, to] = link.ends;
  for (const auto& [key, at] : {std::pair("from", from), std::pair("to", to)}) {
    if (grid.locate(at)) continue;
    check[key].fail(fmt::format("({}, {}) lies outside the domain, which has {}", at.x, at.y, grid.describe()),
                    "Give it in the bed's coordinates.");
  }
  if (grid.locate(from) == grid.locate(to) || std::hypot(to.x - from.x, to.y - from.y) <= 2 * link.radius)
    check["to"].fail("its two ends overlap", "Move them apart, or give a smaller radius.");
  if (link.type == StructureType::pump) {
    if (link.start_level.has_value() != link.stop_level.has_value() ||
        link.stop_level.value_or(0) >= link.start_level.value_or(1))
      check["stop_level"].fail("it must lie below start_level", "Give both, or neither for a pump that always runs.");
    return;
  }
  if (link.width.has_value() != link.height.has_value() || link.width.has_value() == link.diameter.has_value())
    check["diameter"].fail("a culvert is either round or a box", "Give diameter, or else width and height.");
  if (link.manning + link.entry_loss + link.exit_loss == 0)
    check["exit_loss"].fail("a culvert without any loss has no discharge to reckon", "Give 1, unless you know better.");
}

void check_structure(const Check& check, const Case& flood, const Structure& structure) {
  naming(structure, [&] {
    Structure::keys(structure, [&]<class Value>(const char* key, const Value& value, [[maybe_unused]] Range allowed) {
      if constexpr (!std::is_same_v<Value, Shapes> && !std::is_same_v<Value, Point> && !std::is_same_v<Value, bool>)
        check[key](value, allowed);
    });
    if (structure.is_link()) check_link(check, flood.grid, structure);
  });
}

void check_edit(const Check& check, const Case& /*flood*/, const Edit& edit) {
  check["width"](edit.width, Range{0, highest_ground});
  check["raise"](edit.level.value_or(edit.raise), Range{-highest_ground, highest_ground});
}

void check_tracer(const Check& check, const Case& flood, const Tracer& tracer) {
  if (std::ranges::count(flood.tracers, tracer.name, &Tracer::name) > 1)
    check["name"].fail("this is taken", "Choose another.");
  check["diffusion"](tracer.diffusion, Range{0, 1e6});
  check["rain"](tracer.in_rain, allowed_concentration);
  const std::vector<std::string> openings = flood.opening_names();
  for (const auto& [name, concentration] : tracer.inflow) {
    if (name.empty() || std::ranges::count(openings, name) == 0)
      check["inflow"][name].fail("no boundary or source has this name", "Give one that name, with the key name.");
    check["inflow"][name](concentration, allowed_concentration);
  }
}

void check_release(const Check& check, const Case& flood, const Release& release) {
  check["time"](release.time, not_negative);
  release.for_each_point([&](Point point) {
    if (flood.grid.locate(point)) return;
    check.fail(fmt::format("the particle at ({}, {}) lies outside the domain, which has {}", point.x, point.y,
                           flood.grid.describe()),
               "Give it in the bed's coordinates.");
  });
}

void check_gauge(const Check& check, const Case& flood, const Gauge& gauge) {
  if (!flood.grid.box().contains(gauge.cell))
    check.fail("its cell lies outside the grid", "Find it with Grid::locate.");
}

}  // namespace

void naming(const Structure& structure, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError("structure " + in_quotes(structure.name), error);
  }
}

Range allowed_value(BoundaryType type) {
  switch (value_for(type)) {
    case BoundaryValue::slope: return {.least = 0, .most = 10, .includes_least = false};
    case BoundaryValue::depth: return {0, highest_ground};
    case BoundaryValue::level: return {-highest_ground, highest_ground};
    case BoundaryValue::discharge: return {0, allowed_discharge.most};
    case BoundaryValue::rating:
    case BoundaryValue::none: break;
  }
  return {};
}

void check_case(const Case& flood, const std::function<std::string(const std::string&)>& place_of) {
  const auto check = [&](const std::string& key) { return Check{place_of, key}; };
  const auto check_each = [&](const std::string& key, const auto& items, const auto& check_item) {
    for (std::size_t n = 0; n < items.size(); ++n) check_item(check(key)[n], flood, items[n]);
  };
  for (const Index cells : {flood.grid.columns, flood.grid.rows})
    check("domain.cells")(cells, Range{1, Grid::most_cells_per_side});
  check("domain.cell_size")(flood.grid.cell_size, Range{limits::smallest_cell, limits::largest_cell});
  if (flood.time.end != never) check("time.end")(flood.time.end, not_negative);
  check("time.steps")(flood.time.steps, not_negative);
  // Above 0.5 the scheme no longer keeps depths non-negative.
  check("time.cfl")(flood.time.cfl, Range{.least = 0, .most = 0.5, .includes_least = false});
  check("time.min_step")(flood.time.min_step, not_negative);
  check("scheme.order")(flood.scheme.order, Range{1, 2});
  if (flood.time.is_local() && flood.scheme.order == 2) {
    check("time.stepping")
        .fail("local steps are first order in time where blocks meet, so they would spoil order 2",
              "Set scheme.order to 1, or time.stepping to global.");
  }
  if (flood.time.is_local() && !flood.tracers.empty()) {
    check("time.stepping")
        .fail("local steps keep no books of tracers where blocks meet, so they would not conserve them",
              "Remove the tracers, or set time.stepping to global.");
  }

  check("rain.rate")(flood.rain.rate, allowed_rain);
  for (const auto& [zone, rate] : flood.rain.zone_rates) check("rain.rates")[zone](rate, allowed_rain);
  if (const auto& soil = flood.infiltration; soil && soil->parameters.size() != parameters_of(soil->model).size())
    check("infiltration").fail("the parameters do not fit the model", "Give one for each of parameters_of(model).");
  for_each_source_term(flood, [&](const char* section, const auto& term) {
    if (term)
      term->keys(*term,
                 [&](const char* key, const auto& value, const auto& allowed) { check(section)[key](value, allowed); });
  });
  check_each("boundaries", flood.boundaries, check_boundary);
  check_each("sources", flood.sources, check_source);
  check_each("structures", flood.structures, check_structure);
  check_each("domain.edits", flood.edits, check_edit);
  check_each("tracers", flood.tracers, check_tracer);
  check_each("particles", flood.particles, check_release);
  check_each("output.gauges", flood.output.gauges, check_gauge);

  check("output.fields_every")(flood.output.fields_every, positive);
  check("output.series_every")(flood.output.series_every, positive);
  check("output.particles_every")(flood.output.particles_every, positive);
  check("output.checkpoint_every")(flood.output.checkpoint_every, positive);
  if (flood.time.steps) {  // then the end, and so the number of samples, may not be known
    const double within_a_step = flood.time.cfl * flood.grid.cell_size * 1e-6;
    const Range not_endless{.least = std::min(within_a_step, flood.time.end.value_or(never) / limits::samples)};
    check("output.fields_every")(flood.output.fields_every, not_endless);
    check("output.series_every")(flood.output.series_every, not_endless);
    check("output.particles_every")(flood.output.particles_every, not_endless);
  }
  check("output.arrival_depth")(flood.output.arrival_depth, not_negative);
  check("output.compression")(flood.output.compression, Range{0, 9});
  check("parallel.balance_every")(flood.parallel.balance_every, positive);
  if (const auto ranks = flood.parallel.ranks) check("parallel.ranks")(std::min(ranks->columns, ranks->rows), positive);
  for (const auto& [kernel, knobs] : flood.tuning.kernels) {
    const auto [columns, rows] = knobs.tile.value_or(TileShape{});
    check("tuning")[kernel](std::min({knobs.team_size.value_or(1), knobs.vector_length.value_or(1), columns, rows}),
                            positive);
  }
}

}  // namespace detail

void check_case(const Case& flood) {
  detail::check_case(flood, [&](const std::string& key) { return flood.name + ": " + key; });
}

}  // namespace freshet
