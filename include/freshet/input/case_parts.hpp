// Visits the fields or the series of a case, each with its key.
#pragma once

#include "freshet/input/case.hpp"

namespace freshet {

/// What a field is for.
struct FieldUse {
  std::string key;
  std::string units{};  ///< into which a file's values are converted; empty: they are taken as they are
  bool is_height = false;
  bool is_classes = false;
};

inline std::string units_of_parameter(const Case& flood, const std::string& key) {
  for (const SoilParameter& parameter : parameters_of(flood.infiltration.value_or(Infiltration{}).model)) {
    if (parameter.key == key) return parameter.units;
  }
  return "";
}

/// visit(field, use), in the order of `fields_of`.
void for_each_field(const Case& flood, const auto& visit) {
  visit(flood.bed, FieldUse{"domain.bed", "m", true});
  const bool is_level = flood.initial.water_is_level;
  visit(flood.initial.water, FieldUse{is_level ? "initial.level" : "initial.depth", "m", is_level});
  for (const int n : {0, 1})
    visit(flood.initial.velocity.at(n), FieldUse{"initial.velocity." + std::to_string(n), "m/s"});
  if (flood.friction) visit(flood.friction->coefficient, FieldUse{"friction.coefficient"});
  if (flood.rain.zones) visit(*flood.rain.zones, FieldUse{"rain.zones", "", false, true});
  for_each_source_term(flood, [&](const std::string& section, const auto& term) {
    if (!term) return;
    term->keys(*term, [&]<class Value>(const char* key, const Value& value, const auto& /*allowed*/) {
      if constexpr (std::is_same_v<Value, FieldSource>)
        visit(value, FieldUse{section + "." + key, units_of_parameter(flood, key)});
    });
  });
  for (const Tracer& tracer : flood.tracers) visit(tracer.initial, FieldUse{"tracers." + tracer.name + ".initial"});
}

/// visit(shapes) for all that bear on the solution, and that the fields do not show.
void for_each_shape(const Case& flood, const auto& visit) {
  for (const Boundary& boundary : flood.boundaries) visit(boundary.polygon);
  for (const Source& source : flood.sources) visit(source.polygon);
  for (const Structure& structure : flood.structures) visit(structure.line);
  for (const Release& release : flood.particles) visit(release.polygon);
}

/// The parts of a dotted key.
using KeyPath = std::vector<std::string>;

/// visit(series, key). Those under `rain` are stepwise, and the rest linear.
void for_each_series(const Case& flood, const auto& visit) {
  using std::to_string;
  if (flood.rain.rate) visit(*flood.rain.rate, KeyPath{"rain", "rate"});
  for (const auto& [zone, rate] : flood.rain.zone_rates) visit(rate, KeyPath{"rain", "rates", to_string(zone)});
  for (std::size_t n = 0; n < flood.boundaries.size(); ++n) {
    if (const auto& value = flood.boundaries[n].value) visit(*value, KeyPath{"boundaries", to_string(n), "value"});
    if (const auto& depth = flood.boundaries[n].depth) visit(*depth, KeyPath{"boundaries", to_string(n), "depth"});
  }
  for (std::size_t n = 0; n < flood.sources.size(); ++n)
    visit(flood.sources[n].discharge, KeyPath{"sources", to_string(n), "discharge"});
  for (std::size_t n = 0; n < flood.structures.size(); ++n) {
    Structure::keys(flood.structures[n], [&]<class Value>(const char* key, const Value& value, Range /*allowed*/) {
      if constexpr (std::is_same_v<Value, Series>) visit(value, KeyPath{"structures", to_string(n), key});
    });
  }
  for_each_source_term(flood, [&](const char* section, const auto& term) {
    if (!term) return;
    term->keys(*term, [&]<class Value>(const char* key, const Value& value, const auto& /*allowed*/) {
      if constexpr (std::is_same_v<Value, Series>) visit(value, KeyPath{section, key});
      if constexpr (std::is_same_v<Value, std::array<Series, 2>>) {
        for (const int axis : {0, 1}) visit(value.at(axis), KeyPath{section, key, to_string(axis)});
      }
    });
  });
  for (std::size_t n = 0; n < flood.tracers.size(); ++n) {
    for (const auto& [name, inflow] : flood.tracers[n].inflow)
      visit(inflow, KeyPath{"tracers", to_string(n), "inflow", name});
  }
}

}  // namespace freshet
