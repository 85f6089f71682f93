// What a run writes, and how often.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "freshet/base/text.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

double read_interval(const YamlValue& entry, const TimeControl& time) {
  const double interval = entry.number(positive);
  if (!time.steps && time.end.value_or(0) / interval > limits::samples) {
    entry.fail(fmt::format("this would write more than {:g} samples", limits::samples),
               "Give a longer interval, in seconds.");
  }
  return interval;
}

std::vector<std::string> read_variables(const YamlValue& entry, const Case& flood) {
  std::vector<std::string> known;
  known.reserve(output_variables.size() + flood.tracers.size());
  for (const OutputVariable& variable : output_variables) known.emplace_back(variable.name);
  for (const Tracer& tracer : flood.tracers) known.push_back(tracer.name);
  const std::string choices = fmt::format("{}", fmt::join(known, ", "));
  if (!entry.is_list() || entry.items().empty()) entry.expected("a list of some of " + choices);
  std::vector<std::string> variables;
  for (const YamlValue& item : entry.items()) {
    // A tracer comes before a variable of the same name.
    const auto named = std::find_if(known.rbegin(), known.rend(), [&](const std::string& name) {
      return lower_case(name) == lower_case(item.text());
    });
    if (named == known.rend()) item.expected("one of " + choices);
    variables.push_back(*named);
  }
  return variables;
}

}  // namespace

OutputControl read_output(const YamlValue& entry, Case& flood) {
  entry.allow_keys({"fields_every", "series_every", "checkpoint_every", "gauges", "lines", "arrival_depth",
                    "background", "trace", "variables", "compression", "particles_every"});
  OutputControl output;
  output.gauges = read_gauges(entry["gauges"], flood);
  output.lines = read_lines(entry["lines"], flood);
  if (const YamlValue every = entry["fields_every"]; every.given()) {
    output.fields = every.number(not_negative) > 0;
    if (output.fields) output.fields_every = read_interval(every, flood.time);
  }
  const bool has_hydrographs =
      output.gauges.size() + output.lines.size() + flood.structures.size() > 0 || flood.has_named_boundary();
  if (entry["series_every"].given()) {
    output.series_every = read_interval(entry["series_every"], flood.time);
  } else if (const double end = flood.time.end.value_or(0); end > 0 && has_hydrographs) {
    output.series_every = end / 100;
  }
  if (const YamlValue every = entry["checkpoint_every"]; every.given() && every.number(not_negative) > 0) {
    output.checkpoint_every = every.number();
  }
  if (entry["particles_every"].given()) output.particles_every = read_interval(entry["particles_every"], flood.time);
  if (entry["variables"].given()) output.variables = read_variables(entry["variables"], flood);
  if (entry["compression"].given()) output.compression = static_cast<int>(entry["compression"].whole_number(0, 9));
  if (entry["arrival_depth"].given()) output.arrival_depth = entry["arrival_depth"].number();
  if (entry["background"].given()) output.background = entry["background"].yes_or_no();
  if (entry["trace"].given()) output.trace = entry["trace"].yes_or_no();
  return output;
}

}  // namespace freshet::detail
