// What the water carries: tracers and particles.
#include <fmt/format.h>

#include <cmath>

#include "calendar.hpp"
#include "freshet/base/text.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

/// It becomes the name of a netCDF variable.
std::string read_tracer_name(const YamlValue& entry, const Case& flood) {
  constexpr std::size_t longest_name = 64;
  std::string name = entry.text();
  const std::string letters = "abcdefghijklmnopqrstuvwxyz";
  if (name.size() > longest_name || lower_case(name).find_first_of(letters) != 0 ||
      lower_case(name).find_first_not_of(letters + "0123456789_") != std::string::npos)
    entry.expected(fmt::format("up to {} letters, digits and underscores, starting with a letter", longest_name));
  std::vector<std::string> taken{"x", "y", "time", "crs"};
  for (const OutputVariable& variable : output_variables) {
    if (!variable.is_on_request) taken.emplace_back(variable.name);
  }
  for (const Tracer& tracer : flood.tracers) taken.push_back(lower_case(tracer.name));
  if (std::count(taken.begin(), taken.end(), lower_case(name)) > 0)
    entry.fail(fmt::format("the name {} is already taken in fields.h5", in_quotes(name)), "Choose another.");
  return name;
}

std::map<std::string, Series> read_inflow(const YamlValue& entry, Case& flood) {
  if (entry.given() && !entry.is_map()) entry.expected("a concentration for each inflow, such as {river: 2.5}");
  std::map<std::string, Series> inflow;
  for (const auto& [name, concentration] : entry.members()) {
    if (!inflow.emplace(name, read_series(concentration, allowed_concentration, flood)).second)
      concentration.fail("this inflow is given twice", "Remove one.");
  }
  return inflow;
}

Index count_lattice(const Release& release, const YamlValue& spacing) {
  const Box mesh = mesh_over(release.polygon, release.spacing).box();
  if (std::max({mesh.rows, mesh.columns, mesh.cells()}) > static_cast<Index>(limits::particles))
    spacing.fail(fmt::format("this would lay out more than {} particles", limits::particles), "Widen it.");
  Index count = 0;
  release.for_each_point([&](Point /*point*/) { ++count; });
  if (count == 0) spacing.fail("no particle falls inside the polygon", "Narrow it.");
  return count;
}

}  // namespace

void read_tracers(const YamlValue& entry, Case& flood) {
  for (const YamlValue& item : entry.items(limits::tracers)) {
    item.allow_keys({"name", "initial", "diffusion", "rain", "inflow"});
    Tracer tracer;
    tracer.name = read_tracer_name(item["name"], flood);
    if (item["initial"].given()) tracer.initial = read_field(item["initial"], flood);
    if (item["diffusion"].given()) tracer.diffusion = item["diffusion"].number();
    if (item["rain"].given()) tracer.in_rain = item["rain"].number();
    tracer.inflow = read_inflow(item["inflow"], flood);
    flood.tracers.push_back(tracer);
  }
}

void read_particles(const YamlValue& entry, Case& flood) {
  std::size_t count = 0;
  for (const YamlValue& item : entry.items()) {
    item.allow_keys({"points", "polygon", "spacing", "time"});
    const bool is_lattice = item["polygon"].given() || item["spacing"].given();
    if (is_lattice && item["points"].given()) item["points"].fail("polygon or spacing is given too", "Keep one form.");
    Release release;
    if (is_lattice) {
      release.polygon = read_polygon(item["polygon"], flood);
      release.spacing = item["spacing"].number(positive);
      release.unlisted = count_lattice(release, item["spacing"]);
    } else {
      release.points = read_points(item["points"], limits::particles, flood);
    }
    if (item["time"].given()) release.time = read_time_of_run(item["time"], flood.time);
    count += release.count();
    flood.particles.push_back(std::move(release));
    if (count > limits::particles)
      item.fail(fmt::format("there are more than {} particles", limits::particles), "Release fewer.");
  }
}

}  // namespace freshet::detail
