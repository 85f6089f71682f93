#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "freshet/input/case_file.hpp"
#include "freshet/input/tuning_file.hpp"
#include "freshet/runtime/device.hpp"

namespace freshet::cli {
namespace {

void print_timer(const TimerRow& row) {
  Tally all;
  double least = never;
  double most = 0;
  for (const Tally& rank : row.ranks) {
    all = {std::max(all.calls, rank.calls), all.seconds + rank.seconds, all.cost + rank.cost};
    least = std::min(least, rank.seconds);
    most = std::max(most, rank.seconds);
  }
  fmt::print("{:<24}{:>9}", row.label.substr(row.label.find("::") + 2), all.calls);
  if (std::isnan(all.seconds)) {
    fmt::print("   not timed without 'timers: kernels'\n");
    return;
  }
  const auto rate = [&](double amount) {
    return amount > 0 && most > 0 ? fmt::format("{:.2f}", amount / most / 1e9) : "-";
  };
  fmt::print("{:>10.3f}{:>10.3f}{:>10.3f}{:>8}{:>9}\n", least, all.seconds / static_cast<double>(row.ranks.size()),
             most, rate(all.cost.bytes), rate(all.cost.flops));
}

}  // namespace

Case load_case(const CaseOptions& options) {
  Case flood;
  const World world;
  world.together([&] {
    flood = read_lean_case(options.file, options.overrides);
    const TuningTarget here{device_kind(), device_threads(), options.tuning_is_carried};
    if (options.tuning) apply_tuning_file(*options.tuning, here, flood);
  });
  return flood;
}

void warn(const std::vector<std::string>& warnings) {
  if (!World().is_root()) return;
  for (const std::string& warning : warnings) fmt::print(stderr, "freshet: warning: {}\n", warning);
}

std::string counted(Index count, const std::string& thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

void print_grid(const Case& flood, Index active_cells) {
  fmt::print("{}: {}\n{}, {} inactive (no-data)\n", flood.name, flood.grid.describe(),
             counted(active_cells, "active cell"), flood.grid.box().cells() - active_cells);
}

void print_summary(const Simulation& simulation, const Summary& summary) {
  fmt::print("\n{:<24}{:>9}{:>10}{:>10}{:>10}{:>8}{:>9}\n", "over ranks", "calls", "min s", "mean s", "max s", "GB/s",
             "GFLOP/s");
  std::for_each(summary.timers.begin(), summary.timers.end(), print_timer);
  fmt::print("\n{} to t = {:.6g} s in {:.3f} s: {:.4g} million cell updates per second\n",
             counted(summary.loop.steps, "step"), simulation.time(), summary.loop.seconds,
             summary.cell_updates_per_second / 1e6);
  const double updates = static_cast<double>(simulation.active_cells()) * static_cast<double>(summary.loop.steps);
  if (updates > 0) {
    fmt::print("really computed: {:.4g} million of {:.4g} million updates, or {:.4g} million per second\n",
               static_cast<double>(summary.computed_cell_updates) / 1e6, updates / 1e6,
               summary.computed_cell_updates_per_second / 1e6);
  }
  if (const RankGrid ranks = simulation.execution().rank_grid; ranks.columns * ranks.rows > 1) {
    fmt::print("imbalance, busiest rank over mean: {:.3f} in cells, {:.3f} in seconds; {} to a new decomposition\n",
               summary.imbalance.cells, summary.imbalance.seconds, counted(simulation.effort().moves, "move"));
  }
  const Budget& budget = summary.budget;
  fmt::print("volume, m3: {:.6g} at first + {:.6g} rain + {:.6g} in - {:.6g} out - {:.6g} infiltrated = {:.6g}\n",
             budget.initial, budget.rain, budget.total.in, budget.total.out, budget.infiltration, budget.present);
  fmt::print("relative volume error {:.1e}, state hash {}\n", summary.relative_error, summary.state_hash);
}

}  // namespace freshet::cli
