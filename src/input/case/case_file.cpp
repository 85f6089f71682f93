#include "freshet/input/case_file.hpp"

#include <fmt/format.h>

#include "calendar.hpp"
#include "sections.hpp"
#include "table/text_file.hpp"

namespace freshet {
namespace {

using detail::YamlValue;

std::optional<Friction> read_friction(const YamlValue& entry, Case& flood) {
  if (!entry.given()) return std::nullopt;
  entry.allow_keys({"coefficient", "law"});
  Friction friction;
  if (entry["law"].given()) friction.law = entry["law"].choice<FrictionLaw>(friction_law_names);
  friction.coefficient = detail::read_field(entry["coefficient"], flood);
  return friction;
}

/// A number that is left out keeps its default.
template <class Value>
void read_key(const YamlValue& entry, Value& value, const auto& allowed, [[maybe_unused]] Case& flood) {
  if constexpr (std::is_enum_v<Value>) {
    value = entry.choice<Value>(allowed);
  } else if constexpr (std::is_same_v<Value, double>) {
    if (entry.given()) value = entry.number(allowed);
  } else if constexpr (std::is_same_v<Value, FieldSource>) {
    value = detail::read_field(entry, flood);
  } else if constexpr (std::is_same_v<Value, Series>) {
    value = detail::read_series(entry, allowed, flood);
  } else {
    for (const int axis : {0, 1}) read_key(entry.pair("[u, v]").at(axis), value.at(axis), allowed, flood);
  }
}

template <class Term>
void read_source_term(const YamlValue& entry, std::optional<Term>& term, Case& flood) {
  if (!entry.given()) return;
  // A misspelt key is named before the one that is therefore missing. Which are known may depend on a choice.
  std::vector<std::string> known;
  Term::keys(term.emplace(), [&]<class Value>(const char* key, Value& value, const auto& allowed) {
    known.emplace_back(key);
    if (std::is_enum_v<Value> && entry.is_map()) read_key(entry[key], value, allowed, flood);
  });
  entry.allow_keys(known);
  Term::keys(*term,
             [&](const char* key, auto& value, const auto& allowed) { read_key(entry[key], value, allowed, flood); });
}

TimeControl read_time(const YamlValue& entry, const Grid& grid) {
  entry.allow_keys({"end", "start", "steps", "cfl", "min_step", "stepping"});
  TimeControl time;
  if (const YamlValue start = entry["start"]; start.given())
    time.start = detail::read_date(start.text(), start.place());
  if (entry["steps"].given()) time.steps = entry["steps"].whole_number(0, 1'000'000'000'000);
  if (entry["end"].given() || !time.steps) time.end = detail::read_time_of_run(entry["end"], time);
  if (entry["cfl"].given()) time.cfl = entry["cfl"].number();
  if (entry["stepping"].given()) time.stepping = entry["stepping"].choice<TimeStepping>(time_stepping_names);
  constexpr double faster_than_any_flood = 1e4;  // m/s
  time.min_step = entry["min_step"].given() ? entry["min_step"].number(positive)
                                            : time.cfl * grid.cell_size / faster_than_any_flood;
  return time;
}

Scheme read_scheme(const YamlValue& entry) {
  entry.allow_keys({"precision", "flux", "order"});
  Scheme scheme;
  if (entry["flux"].given()) scheme.flux = entry["flux"].choice<Flux>(flux_names);
  if (entry["order"].given()) scheme.order = static_cast<int>(entry["order"].whole_number(1, 2));
  if (entry["precision"].given()) scheme.precision = entry["precision"].choice<Precision>(precision_names);
  return scheme;
}

Case parse_lean_case(const std::string& text, const std::filesystem::path& file,
                     const std::vector<std::string>& overrides) {
  const YamlValue root = YamlValue::parse(text, file, overrides);
  Case flood;
  std::vector<std::string> sections{"domain",  "initial",  "friction",  "rain",   "boundaries",
                                    "sources", "tracers",  "particles", "time",   "scheme",
                                    "output",  "parallel", "tuning",    "timers", "structures"};
  for_each_source_term(flood, [&](const char* section, const auto& /*term*/) { sections.emplace_back(section); });
  root.allow_keys(sections);
  flood.name = file.string();
  detail::read_domain(root["domain"], flood);
  flood.time = read_time(root["time"], flood.grid);
  flood.initial = detail::read_initial(root["initial"], flood);
  flood.friction = read_friction(root["friction"], flood);
  detail::read_rain(root["rain"], flood);
  detail::read_boundaries(root["boundaries"], flood);
  detail::read_sources(root["sources"], flood);
  detail::read_structures(root["structures"], flood);
  for_each_source_term(flood, [&](const char* section, auto& term) { read_source_term(root[section], term, flood); });
  detail::read_tracers(root["tracers"], flood);
  detail::read_particles(root["particles"], flood);
  flood.scheme = read_scheme(root["scheme"]);
  flood.output = detail::read_output(root["output"], flood);
  flood.parallel = detail::read_parallel(root["parallel"]);
  flood.tuning = detail::read_tuning(root["tuning"]);
  if (root["timers"].given()) flood.timers = root["timers"].choice<TimerMode>(timer_mode_names);
  detail::check_declared_values(flood);
  flood.files = root.named_files();
  detail::check_case(flood, [&](const std::string& key) { return root.at(key).place(); });
  return flood;
}

}  // namespace

Case parse_case(const std::string& text, const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  Case flood = parse_lean_case(text, file, overrides);
  for (Release& release : flood.particles) {
    Points points;
    release.for_each_point([&](Point point) { points.push_back(point); });
    release.points = std::move(points);
    release.unlisted = 0;
  }
  return flood;
}

Case read_lean_case(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return parse_lean_case(detail::read_text_file(file, detail::limits::yaml_bytes), file, overrides);
}

Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return parse_case(detail::read_text_file(file, detail::limits::yaml_bytes), file, overrides);
}

}  // namespace freshet
