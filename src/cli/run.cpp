#include <fmt/format.h>

#include "freshet/output/checkpoint.hpp"
#include "freshet/output/recorder.hpp"
#include "freshet/output/results_folder.hpp"
#include "freshet/output/trace.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "stop_request.hpp"
#include "watch.hpp"

namespace freshet::cli {
namespace {

void print_start(const Case& flood, const Session& session, const Simulation& simulation) {
  print_grid(flood, simulation.active_cells());
  const Execution execution = simulation.execution();
  const Placement& root = session.placements().front();
  fmt::print("{} order {}, {} precision, {}; {} x {} ranks of {} on {}\n", name_of(flood.scheme.flux, flux_names),
             flood.scheme.order, name_of(flood.scheme.precision, precision_names),
             name_of(execution.variant, variant_names), execution.rank_grid.columns, execution.rank_grid.rows,
             counted(root.threads, "thread"), root.device);
  if (simulation.steps() > 0)
    fmt::print("continuing from t = {:.6g} s, step {}\n", simulation.time(), simulation.steps());
  std::fflush(stdout);
}

Loop advance(const Case& flood, Simulation& simulation, Recorder& recorder, std::optional<Trace>& trace,
             const StopRequest& stop, Progress&& progress, Timers& timers) {
  Loop loop;
  const Index first_step = simulation.steps();
  const LoopStopwatch stopwatch(timers);
  const Phase phase(timers["freshet::run::loop"]);
  while (!simulation.is_done() && !loop.paused) {
    if (simulation.steps() > first_step) recorder.record();
    if (simulation.plan_rebalance(Simulation::Occasion::in_loop)) {
      recorder.wait();  // a raster may be read through HDF5
      simulation.rebalance();
    }
    const double due = recorder.next_due();
    // Local steps end just on the horizon, and a checkpoint must change no bit.
    const Horizon horizon{flood.time.is_local() ? recorder.next_result() : due,
                          trace ? simulation.steps() + 1 : Horizon{}.steps};
    loop.paused = simulation.advance(horizon, stop.is_made() || recorder.has_failed()) && !simulation.is_done();
    if (trace) {
      trace->note_step(simulation.steps());
      if (simulation.time() >= due) trace->flush();  // a checkpoint may follow
    }
    progress.update();
  }
  loop.seconds = stopwatch.seconds();
  loop.phases = stopwatch.phases();
  loop.steps = simulation.steps() - first_step;
  return loop;
}

/// The first error is the one to report.
void attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const SharedError&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace

void run(const Session& session, const CaseOptions& input, const RunOptions& options) {
  const World world;
  std::optional<StopRequest> stop;
  world.together([&] { stop.emplace(options); });
  const Case flood = load_case(input);
  const std::filesystem::path folder = options.out.value_or("results" / std::filesystem::path(input.file).stem());
  const auto earlier = options.restart     ? EarlierResults::restart
                       : options.overwrite ? EarlierResults::overwrite
                                           : EarlierResults::refuse;
  world.on_root([&] {
    check_results_folder(folder, earlier);
    std::error_code ignored;
    if (flood.initial.from && std::filesystem::equivalent(flood.initial.from->file, folder / result::fields, ignored))
      throw InputError(flood.initial.from->place, "this run would replace the file that it starts from",
                       "Choose another folder with --out.");
  });

  Timers timers(flood.timers);
  Watch watch(flood, world);
  const std::unique_ptr<Simulation> simulation = Simulation::create_from(watch.data(), flood, world, timers);
  if (options.restart) {
    const Phase phase(timers["freshet::output::restart"]);
    warn(read_checkpoint(folder / result::checkpoint, flood, world, *simulation));
    if (simulation->plan_rebalance(Simulation::Occasion::before_loop)) simulation->rebalance();
  }
  StopRequest::listen_for(SIGTERM);
  world.on_root([&] { claim_results_folder(folder, earlier); });
  warn(session.warnings());
  warn(flood.warnings);
  warn(watch.warnings_at_start());
  warn(simulation->warnings());
  if (world.is_root()) print_start(flood, session, *simulation);

  std::optional<Recorder> recorder;
  std::optional<Trace> trace;
  Loop loop;
  try {
    recorder.emplace(folder, flood, world, *simulation, timers, options.restart);
    warn(recorder->warnings());
    recorder->hurry_when(StopRequest::is_urgent);
    if (options.restart) world.on_root([&] { cut_trace(folder, simulation->steps()); });
    if (flood.output.trace) trace.emplace(folder, session, world, timers);
    world.barrier();
    loop = advance(flood, *simulation, *recorder, trace, *stop, Progress(options.progress, flood.time, *simulation),
                   timers);
    if (trace) trace->flush();
    recorder->finish(loop.paused);
    if (recorder->has_hurried())
      warn({"SIGTERM came while many samples of one step were due, and the rest of those were left out."});
  } catch (const SharedError& error) {
    if (trace) attempt([&] { trace->flush(); });
    if (recorder) attempt([&] { recorder->salvage(); });
    attempt([&] { world.on_root([&] { write_failure(folder, flood, session, *simulation, error.what()); }); });
    throw SharedError(ExitStatus::failed, error.what());
  }

  if (const std::string& reason = simulation->effort().failed_move; !reason.empty())
    warn({"the work could not be shared out more evenly: " + reason});
  const Summary summary = summarise(flood, world, *simulation, timers, loop);
  warn(watch.warnings_at_end(summary.budget, !loop.paused));
  world.on_root([&] {
    write_summary(folder, flood, session, *simulation, summary);
    print_summary(*simulation, summary);
    fmt::print("{}results are in {}\n", loop.paused ? "paused with a checkpoint; continue with --restart\n" : "",
               folder.string());
  });
}

}  // namespace freshet::cli
