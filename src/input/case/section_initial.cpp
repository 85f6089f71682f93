// The water at time 0: as fields, or from an earlier run.
#include <fmt/format.h>

#include "cf/file.hpp"
#include "raster/raster_formats.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

EarlierRun read_earlier_run(const YamlValue& entry) {
  EarlierRun earlier{entry["from"].file()};
  const char* const cure = "Name the fields.h5 of a run that wrote depth, discharge_x and discharge_y.";
  std::vector<double> times;
  try {
    const auto file = cf::open(earlier.file);
    for (const std::string name : {"time", "depth", "discharge_x", "discharge_y"}) {
      if (!file->find(name)) entry["from"].fail(fmt::format("{} has no {}", earlier.file.string(), name), cure);
    }
    earlier.has_bed = file->find("bed") != nullptr;
    times = file->find("time")->read_all();
  } catch (const hdf5::Failure& failure) {
    entry["from"].fail(fmt::format("{} cannot be read ({})", earlier.file.string(), failure.what()), cure);
  }
  std::erase_if(times, [](double time) { return std::isnan(time); });  // A kill may leave half a frame at the end.
  if (times.empty()) entry["from"].fail(earlier.file.string() + " has no frame", cure);
  const double wanted = entry["time"].given() ? entry["time"].number() : times.back();
  const auto nearest = std::ranges::min_element(times, {}, [&](double time) { return std::abs(time - wanted); });
  if (std::abs(*nearest - wanted) > 1e-5 * std::abs(wanted)) {
    entry["time"].fail(fmt::format("{} has no frame at {} s", earlier.file.string(), wanted),
                       fmt::format("The nearest is at {} s.", *nearest));
  }
  earlier.time = *nearest;
  earlier.frame = nearest - times.begin();
  return earlier;
}

Initial from_earlier_run(const YamlValue& entry, const Grid& grid) {
  for (const char* key : {"level", "depth", "velocity"}) {
    if (entry[key].given()) entry[key].fail("from is given too", "Keep one of the two.");
  }
  Initial initial;
  initial.from = read_earlier_run(entry);
  const Grid found = open_raster(initial.from->file, true, "depth", initial.from->frame)->grid();
  if (!grid.matches(found)) {
    entry["from"].fail(fmt::format("it has {}, but the domain has {}", found.describe(), grid.describe()),
                       "Run the earlier case on this grid.");
  }
  initial.from->place = entry["from"].place();
  return initial;
}

}  // namespace

Initial read_initial(const YamlValue& entry, Case& flood) {
  entry.allow_keys({"level", "depth", "velocity", "from", "time"});
  if (entry["from"].given()) return from_earlier_run(entry, flood.grid);
  if (entry["time"].given()) entry["time"].fail("this chooses a frame of an earlier run", "Name that with from.");
  if (entry["level"].given() && entry["depth"].given())
    entry["depth"].fail("level is given too", "Keep one of the two.");
  Initial initial;
  initial.water_is_level = entry["level"].given();
  if (const YamlValue water = entry[initial.water_is_level ? "level" : "depth"]; water.given())
    initial.water = read_field(water, flood);
  if (entry["velocity"].given()) {
    const auto components = entry["velocity"].pair("[u, v]");
    initial.velocity = {read_field(components[0], flood), read_field(components[1], flood)};
  }
  return initial;
}

}  // namespace freshet::detail
