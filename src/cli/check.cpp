// Reads everything that a run would read, but holds only one bit for each cell.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "freshet/base/text.hpp"
#include "freshet/input/bands.hpp"
#include "freshet/input/boundary_ground.hpp"
#include "freshet/input/case_file.hpp"
#include "freshet/input/rain.hpp"
#include "freshet/input/survey.hpp"
#include "report.hpp"

namespace freshet::cli {
namespace {

struct Contents {
  std::vector<bool> is_active;
  Survey survey;
  std::shared_ptr<RainGaps> gaps;
  Range gridded_rain = no_values;
  Index active_cells = 0;
  double volume = 0;
};

Contents read_contents(const Case& flood) {
  const Box whole = flood.grid.box();
  Contents contents{std::vector<bool>(whole.cells()), Survey(flood), std::make_shared<RainGaps>()};
  const auto rain = open_rain(flood, whole, contents.gaps);
  std::vector<bool> is_patch_used;
  read_bands(flood, whole, [&](const Band& band) {
    contents.active_cells += band.active_cells();
    contents.survey.add(band);
    for (Index n = 0; n < band.box.cells(); ++n) {
      if (std::isnan(band.bed[n])) continue;
      const CellIndex cell = band.box.cell_at(n);
      contents.is_active[whole.offset_of(cell)] = true;
      const std::size_t patch = rain->patch_of(cell, band.rain_zone[n]);
      is_patch_used.resize(std::max(is_patch_used.size(), patch + 1));
      is_patch_used[patch] = true;
      contents.volume += band.depth[n] * flood.grid.cell_area();
    }
  });
  require_active_cells(flood, contents.active_cells);
  double time = 0;
  while (flood.rain.grid && time < flood.time.end.value_or(never)) {
    const std::vector<double> rates = rain->rates_at(time);
    for (std::size_t n = 0; n < is_patch_used.size(); ++n) {
      if (is_patch_used[n]) contents.gridded_rain.include(rates[n]);
    }
    time = rain->next_break(time);
  }
  return contents;
}

CellLists checked_cell_lists(const Case& flood, const Contents& contents) {
  const Box whole = flood.grid.box();
  const Periodicity periodic = flood.periodicity();
  CellLists lists = find_cell_lists(flood, whole, [&](CellIndex cell) {
    cell = whole.wrapped(cell, periodic);
    return whole.contains(cell) && contents.is_active[whole.offset_of(cell)];
  });
  require_cells(flood, count_cell_lists(flood, lists));
  return lists;
}

/// Reads the bed again, as only now is it known which of its cells lead up to an outlet.
std::vector<std::string> check_outlets(const Case& flood, std::vector<BoundaryCell> outlets) {
  const auto is_normal = [&](int beyond) {
    return beyond >= 0 && flood.boundaries[beyond].type == BoundaryType::normal;
  };
  std::erase_if(outlets, [&](const BoundaryCell& cell) { return std::ranges::none_of(cell.beyond, is_normal); });
  if (outlets.empty()) return {};
  const Box whole = flood.grid.box();
  const auto offset_of = [&](CellIndex cell) {
    cell = whole.wrapped(cell, flood.periodicity());
    return whole.contains(cell) ? whole.offset_of(cell) : -1;
  };
  std::map<Index, double> beds;
  for (const CellIndex cell : cells_of_ground(flood, outlets, {})) beds[offset_of(cell)] = std::nan("");
  read_bands(flood, whole, [&](const Band& band) {
    const Index first = whole.offset_of(band.box.cell_at(0));
    for (auto bed = beds.lower_bound(first); bed != beds.lower_bound(first + band.box.cells()); ++bed)
      bed->second = band.bed[bed->first - first];
  });
  const BedAt bed_at = [&](CellIndex cell) { return beds.at(offset_of(cell)); };
  return level_outlet_warnings(flood, count_level_faces(flood, outlets, bed_at));
}

void print_inputs(const Case& flood) {
  constexpr std::size_t widest = 200;
  const auto resolved = nlohmann::ordered_json::parse(resolved_case_json(flood));
  for (const auto& [key, value] : resolved.items()) {
    const std::string text = value.dump();
    if (!value.empty()) fmt::print("  {:<13}{}{}\n", key, text.substr(0, widest), text.size() > widest ? "..." : "");
  }
}

}  // namespace

void check(const Session& /*session*/, const CaseOptions& input) {
  const Case flood = load_case(input);
  const World world;
  const MemoryNeed need = Simulation::memory_needed(flood, flood.grid.box());
  const double bytes = need.total();
  // A rank grid is checked against the grid, not against the ranks that happen to be checking it.
  const RankGrid planned = flood.parallel.ranks.value_or(RankGrid{world.size(), 1});
  const auto ranks =
      static_cast<int>(std::min<Index>(Index{planned.columns} * planned.rows, std::numeric_limits<int>::max()));
  world.together([&] { Simulation::plan(flood, ranks); });
  Simulation::require_room(flood, world, {need.on_device / ranks, need.on_host / ranks});

  world.on_root([&] {
    const Contents contents = read_contents(flood);
    const CellLists lists = checked_cell_lists(flood, contents);
    warn(flood.warnings);
    warn(contents.survey.warnings());
    warn(contents.gaps->warnings(flood));
    warn(check_outlets(flood, lists.boundary));
    print_grid(flood, contents.active_cells);
    fmt::print("bed from {:.6g} to {:.6g} m, with {:.6g} m3 of water at first\n", contents.survey.ranges[0].least,
               contents.survey.ranges[0].most, contents.volume);
    fmt::print("ranges:\n");
    for (const std::string& line : contents.survey.describe()) fmt::print("  {}\n", line);
    if (const Range rates = contents.gridded_rain; rates.least <= rates.most)
      fmt::print("  rain.grid: {:.6g} to {:.6g} mm/h\n", rates.least, rates.most);
    fmt::print("memory: {} over all ranks, or {:.0f} bytes a cell\n", format_bytes(bytes),
               bytes / static_cast<double>(flood.grid.box().cells()));
    fmt::print("inputs, with their defaults:\n");
    print_inputs(flood);
    if (!flood.files.empty()) fmt::print("files:\n");
    for (const auto& [key, file] : flood.files) fmt::print("  {}: {}\n", key, file.string());
    fmt::print("the case is valid\n");
  });
}

}  // namespace freshet::cli
