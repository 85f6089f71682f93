// rainfall.input, in blocks or in polygons, and wind.input.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "import/common/rainfall.hpp"
#include "positional.hpp"
#include "raster/elementary.hpp"
#include "serghei.hpp"

namespace freshet::foreign::serghei {
namespace {

struct RainUnits {
  TimeScale time;
  double rate = 1;  ///< in mm/h
};

/// Rows of a time and a rate for each zone.
std::vector<TimeRows> read_rates(Positional& text, const Word& rows, Index zones, RainUnits units) {
  const Range allowed{allowed_rain.least / units.rate, allowed_rain.most / units.rate};
  std::vector<TimeRows> rates(zones);
  for (Index left = rows.whole_number(1, most_rows); left > 0; --left) {
    const Word time = text.word("a time");
    for (TimeRows& zone : rates) zone.append(time, units.time, text.word("a rate").number(allowed) * units.rate);
  }
  return rates;
}

void carry_blocks(Positional& text, const Word& rows, RainUnits units, const std::filesystem::path& file,
                  Conversion& job) {
  const Grid& grid = job.terrain.grid;
  const Index across = text.word("nx").whole_number(1, std::min(grid.columns, most_items));
  const Index down = text.item("ny").whole_number(1, std::min(grid.rows, most_items / across));
  if (grid.columns % across != 0 || grid.rows % down != 0)
    job.origin.note(text.place(), "the blocks do not divide the grid, so the last ones take the cells that are left");
  const ZoneOf block_of = [&](CellIndex cell) {
    const auto block = [](Index position, Index cells, Index blocks) {
      return std::min(position / (cells / blocks), blocks - 1);
    };
    return block(cell.i, grid.columns, across) + across * block(grid.rows - 1 - cell.j, grid.rows, down);
  };
  carry_rainfall(read_rates(text, rows, across * down, units), across * down > 1 ? block_of : nullptr, file, job);
}

void carry_polygons(Positional& text, const Word& count, const Word& first_name, RainUnits units,
                    const std::filesystem::path& file, Conversion& job) {
  const Grid& grid = job.terrain.grid;
  std::vector<Points> polygons;
  std::vector<Box> surroundings;
  std::vector<TimeRows> rates;
  const Index zones = count.whole_number(1, most_items);
  for (Index zone = 0; zone < zones; ++zone) {
    Positional zone_text(job.origin.require(zone == 0 ? first_name : text.word("the file of a zone")));
    polygons.push_back(zone_text.vertices(3));
    surroundings.push_back(cells_near(polygons.back(), 0, grid, grid.box()));
    rates.push_back(read_rates(zone_text, zone_text.item("the number of rows"), 1, units).front());
    zone_text.finish(job.origin);
  }
  const std::vector<Polygon> areas(polygons.begin(), polygons.end());
  const ZoneOf last_zone_at = [&](CellIndex cell) -> std::optional<Index> {
    for (Index zone = zones - 1; zone >= 0; --zone) {
      if (surroundings[zone].contains(cell) && areas[zone].contains(grid.centre(cell))) return zone;
    }
    return std::nullopt;
  };
  carry_rainfall(rates, last_zone_at, file, job);
}

}  // namespace

void carry_rain(Conversion& job) {
  const auto file = job.origin.find("rainfall.input");
  if (!file) return;
  Positional text(*file);
  RainUnits units;
  if (text.item("the unit of time").one_of({"h", "s"}) == "h") units.time.unit = seconds_per_hour;
  if (text.item("the unit of rain").one_of({"mm/h", "mm/s"}) == "mm/s") units.rate = seconds_per_hour;
  const Word count = text.item("the number of rows or zones");
  const Word label_or_file = text.word("nx or the file of a zone");
  if (parse_number(text.words().peek())) {
    carry_blocks(text, count, units, *file, job);
  } else {
    carry_polygons(text, count, label_or_file, units, *file, job);
  }
  text.finish(job.origin);
}

void carry_wind(Conversion& job) {
  const auto file = job.origin.find("wind.input");
  if (!file) return;
  Positional text(*file);
  const Index rows = text.item("the number of rows").whole_number(1, most_rows);
  const double drag = text.item("the drag coefficient").number({0, 1});
  const double min_depth = text.item("the least depth").number(allowed_depth);
  TimeRows eastwards;
  TimeRows northwards;
  for (Index row = 0; row < rows; ++row) {
    const Word time = text.word("a time");
    const double speed = text.word("a speed").number({0, 200});
    const double bearing = text.word("a direction").number({-360, 720}) * std::numbers::pi / 180;
    eastwards.append(time, {}, speed * elementary::sin(bearing));
    northwards.append(time, {}, speed * elementary::cos(bearing));
  }
  text.finish(job.origin);
  YAML::Node wind = job.imported["wind"];
  wind["velocity"] = list_of({job.imported.write_series("wind_u", "u_m_s", eastwards.steps_as_linear()),
                              job.imported.write_series("wind_v", "v_m_s", northwards.steps_as_linear())});
  wind["drag"] = number(drag);
  wind["min_depth"] = number(min_depth);
  job.origin.note(file->string(),
                  "the columns were read as a speed and the bearing that the wind blows towards, as SERGHEI's source "
                  "does, though its manual calls them components");
  job.origin.note(file->string(),
                  "SERGHEI's stress follows the wind's speed relative to the water, and ours the wind's own, which "
                  "differs where the current is a good part of the wind's speed");
}

}  // namespace freshet::foreign::serghei
