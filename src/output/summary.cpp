#include "freshet/output/summary.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <ctime>
#include <nlohmann/json.hpp>

#include "durable.hpp"
#include "freshet/input/case_file.hpp"
#include "freshet/output/results_folder.hpp"
#include "freshet/runtime/memory.hpp"
#include "freshet/runtime/provenance.hpp"

namespace freshet {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson json_of(const Execution& execution) {
  OrderedJson kernels;
  for (const auto& [name, knobs] : execution.kernels) {
    kernels[name] = {{"team_size", knobs.team_size},
                     {"vector_length", knobs.vector_length},
                     {"tile", {knobs.tile.columns, knobs.tile.rows}},
                     {"launch_bounds", name_of(knobs.launch_bounds, launch_bounds_names)}};
  }
  return {{"variant", name_of(execution.variant, variant_names)},
          {"rank_grid", {execution.rank_grid.columns, execution.rank_grid.rows}},
          {"halo", name_of(execution.halo, halo_route_names)},
          {"kernels", kernels}};
}

OrderedJson json_of(const LoopPhases& phases) {
  OrderedJson json;
  for (std::size_t n = 0; n < phases.size(); ++n) json[loop_phase_names.at(n)] = phases.at(n);
  return json;
}

/// The name under which the batch system accounts for this run.
std::string batch_job() {
  const char* job = std::getenv("SLURM_JOB_ID");
  const char* step = std::getenv("SLURM_STEP_ID");
  if (job != nullptr) return fmt::format("slurm {}{}{}", job, step != nullptr ? "." : "", step != nullptr ? step : "");
  job = std::getenv("PBS_JOBID");
  return job != nullptr ? fmt::format("pbs {}", job) : "";
}

OrderedJson provenance_of(const Session& session) {
  OrderedJson json;
  for (const auto& [name, value] : build_facts()) json[name] = value;
  json["date"] = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  json["batch_job"] = batch_job();
  for (const Placement& rank : session.placements()) {
    json["placements"].push_back(
        {{"host", rank.host}, {"cores", rank.cores}, {"threads", rank.threads}, {"device", rank.device}});
  }
  return json;
}

/// Adds what every summary has.
void complete_and_write(const std::filesystem::path& folder, OrderedJson json, const Case& flood,
                        const Session& session, const Simulation& simulation) {
  json["steps"] = simulation.steps();
  json["end_time_s"] = simulation.time();
  json["ranks"] = session.placements().size();
  json["case"] = OrderedJson::parse(resolved_case_json(flood));
  json["provenance"] = provenance_of(session);
  detail::replace_file(folder / result::summary,
                       json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n');
}

std::string timers_csv(const std::vector<TimerRow>& rows, std::size_t ranks) {
  std::string text = "rank,name,calls,seconds,bytes,flops\n";
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    for (const TimerRow& row : rows) {
      const Tally& tally = row.ranks[rank];
      text += fmt::format("{},{},{},{},{:.0f},{:.0f}\n", rank, row.label, tally.calls,
                          std::isnan(tally.seconds) ? "" : fmt::format("{:.9f}", tally.seconds), tally.cost.bytes,
                          tally.cost.flops);
    }
  }
  return text;
}

}  // namespace

Summary summarise(const Case& flood, const World& world, const Simulation& simulation, const Timers& timers,
                  Loop loop) {
  Summary summary;
  loop.seconds = world.max(loop.seconds);
  world.sum(loop.phases);
  for (double& seconds : loop.phases) seconds /= world.size();
  summary.loop = loop;
  summary.cell_updates_per_second =
      loop.steps == 0 ? 0
                      : static_cast<double>(simulation.active_cells()) * static_cast<double>(loop.steps) / loop.seconds;
  summary.computed_cell_updates = world.sum(simulation.effort().computed_cells);
  if (const auto computed = static_cast<double>(summary.computed_cell_updates); computed > 0) {
    summary.computed_cell_updates_per_second = computed / loop.seconds;
    const double own_seconds = timers.seconds_of("compute");
    double all_seconds = own_seconds;
    world.sum({&all_seconds, 1});
    summary.imbalance = {static_cast<double>(simulation.effort().computed_by_busiest) * world.size() / computed,
                         world.max(own_seconds) * world.size() / all_seconds};
  }
  summary.state_hash = fmt::format("{:016x}", simulation.state_hash());
  summary.budget = simulation.budget(simulation.time());
  summary.relative_error =
      summary.budget.supplied() > 0 ? std::abs(summary.budget.error()) / summary.budget.supplied() : 0;
  std::array bytes{Simulation::bytes_needed(flood, simulation.box()), peak_resident_bytes()};
  world.sum(bytes);
  summary.estimated_bytes = bytes[0];
  summary.peak_bytes = bytes[1];
  summary.timers = timers.gather(world);
  return summary;
}

void write_summary(const std::filesystem::path& folder, const Case& flood, const Session& session,
                   const Simulation& simulation, const Summary& summary) {
  detail::replace_file(folder / result::timers, timers_csv(summary.timers, session.placements().size()));
  const Budget& budget = summary.budget;
  const OrderedJson json{{"status", summary.loop.paused ? "paused" : "finished"},
                         {"cells", flood.grid.box().cells()},
                         {"active_cells", simulation.active_cells()},
                         {"steps", nullptr},
                         {"end_time_s", nullptr},
                         {"ranks", nullptr},
                         {"loop_seconds", summary.loop.seconds},
                         {"loop_steps", summary.loop.steps},
                         {"loop_phases", json_of(summary.loop.phases)},
                         {"cell_updates_per_second", summary.cell_updates_per_second},
                         {"computed_cell_updates", summary.computed_cell_updates},
                         {"computed_cell_updates_per_second", summary.computed_cell_updates_per_second},
                         {"balance",
                          {{"imbalance", summary.imbalance.cells},
                           {"imbalance_of_seconds", summary.imbalance.seconds},
                           {"moves", simulation.effort().moves}}},
                         {"state_hash", summary.state_hash},
                         {"budget",
                          {{"initial_m3", budget.initial},
                           {"final_m3", budget.present},
                           {"rain_m3", budget.rain},
                           {"inflow_m3", budget.total.in},
                           {"outflow_m3", budget.total.out},
                           {"infiltration_m3", budget.infiltration},
                           {"error_m3", budget.error()},
                           {"relative_error", summary.relative_error}}},
                         {"case", nullptr},
                         {"knobs", json_of(simulation.execution())},
                         {"memory",
                          {{"estimated_bytes", std::llround(summary.estimated_bytes)},
                           {"peak_resident_bytes", std::llround(summary.peak_bytes)}}}};
  complete_and_write(folder, json, flood, session, simulation);
}

void write_failure(const std::filesystem::path& folder, const Case& flood, const Session& session,
                   const Simulation& simulation, const std::string& error) {
  complete_and_write(folder, {{"status", "failed"}, {"error", error}}, flood, session, simulation);
}

}  // namespace freshet
