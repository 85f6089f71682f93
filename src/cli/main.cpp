// Parses the command line, starts MPI and Kokkos, and turns errors into one message and an exit status.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "bench_options.hpp"
#include "commands.hpp"
#include "freshet/output/startup.hpp"
#include "freshet/runtime/provenance.hpp"
#include "stop_request.hpp"

namespace freshet::cli {
namespace {

using Command = std::function<void(const Session&)>;

/// Without starting MPI, which a login node may forbid.
bool launched_as_root() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable)) return std::string_view(rank) == "0";
  }
  return true;
}

void add_case_options(CLI::App& command, CaseOptions& options) {
  command.add_option("case", options.file, "The case file")->required()->type_name("CASE.yaml");
  command.add_option("--set", options.overrides, "Override a key of the case, such as time.end=600")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_tuning_option(CLI::App& command, CaseOptions& options) {
  const auto use = [&](const std::string& file) { options.tuning = file; };
  const auto carry = [&](const std::string& file) { options.tuning = file, options.tuning_is_carried = true; };
  CLI::Option* own =
      command.add_option_function<std::string>("--tuning", use, "Knobs from freshet tune")->type_name("FILE");
  command.add_option_function<std::string>("--carried-tuning", carry, "The same, whatever device they were found on")
      ->type_name("FILE")
      ->excludes(own);
}

void add_tune_options(CLI::App& command, TuneOptions& options) {
  command
      .add_option_function<std::string>(
          "--out", [&](const std::string& file) { options.out = file; },
          "The tuning file (default: tuning.yaml). The trials go beside it, as CSV")
      ->type_name("FILE");
  command.add_option("--budget", options.budget, "The time to spend (default: 60)")->type_name("SECONDS");
}

void add_import_options(CLI::App& command, ImportOptions& options) {
  command.add_option("path", options.source, "A SERGHEI directory or a TRITON .cfg file")
      ->required()
      ->type_name("PATH");
  command.add_option("--out", options.out, "The folder for case.yaml and the files that it names")
      ->required()
      ->type_name("DIR");
  command.add_flag("--overwrite", options.overwrite, "Write into a folder that is not empty");
  const std::vector<std::string> formats(raster_format_names.begin(), raster_format_names.end());
  command
      .add_option_function<std::string>(
          "--rasters",
          [&options, formats](const std::string& name) {
            options.rasters = static_cast<RasterFormat>(std::ranges::find(formats, name) - formats.begin());
          },
          "Their format (default: auto, which is hdf5 from a million cells)")
      ->check(CLI::IsMember(formats));
}

void add_run_options(CLI::App& command, RunOptions& options) {
  command
      .add_option_function<std::string>(
          "--out", [&](const std::string& folder) { options.out = folder; },
          "The results folder (default: results/<name of the case>)")
      ->type_name("DIR");
  command.add_flag("--overwrite", options.overwrite, "Replace earlier results in that folder");
  command.add_flag("--restart", options.restart, "Continue from the checkpoint in that folder");
  command.add_option("--max-wall", options.max_wall, "Write a checkpoint and exit after this much time")
      ->type_name("H:MM:SS");
  command.add_option("--progress", options.progress, "How to show progress")
      ->check(CLI::IsMember({"auto", "bar", "lines", "none"}));
}

/// Empty if --help or --version has already been answered. A usage error becomes a command that throws it.
Command parse(std::vector<std::string> arguments, CaseOptions& input, RunOptions& options, TuneOptions& tuning) {
  CLI::App app("Freshet: a performance-portable shallow-water solver.", "freshet");
  app.set_version_flag("--version", "freshet " + version());
  app.footer("Options that start with --kokkos-, such as --kokkos-num-threads=4, are passed to Kokkos.");
  app.require_subcommand(0, 1);
  Command chosen;
  const auto add = [&](const char* name, const char* purpose, const Command& command) -> CLI::App& {
    return *app.add_subcommand(name, purpose)->callback([&chosen, command] { chosen = command; });
  };
  CLI::App& run_command =
      add("run", "Run a case, alone or under mpirun", [&](const Session& session) { run(session, input, options); });
  add_case_options(run_command, input);
  add_tuning_option(run_command, input);
  add_run_options(run_command, options);
  CLI::App& check_command = add("check", "Validate a case, and print its size, memory and inputs",
                                [&](const Session& session) { check(session, input); });
  add_case_options(check_command, input);
  add_tuning_option(check_command, input);
  const auto foreign = std::make_shared<ImportOptions>();
  add_import_options(add("import", "Turn a case of SERGHEI or TRITON into one of Freshet",
                         [foreign](const Session& session) { import_foreign(session, *foreign); }),
                     *foreign);
  CLI::App& tune_command = add("tune", "Find the fastest variant and knobs for a case on this device",
                               [&](const Session& session) { tune(session, input, tuning); });
  add_case_options(tune_command, input);
  add_tune_options(tune_command, tuning);
  const auto suite = std::make_shared<BenchOptions>();
  add_bench_options(
      add("bench", "Time the numerical kernels", [suite](const Session& session) { bench(session, *suite); }), *suite);
  add("info", "Print versions, build options, and where each rank runs", info);
  add("verify", "Check this build against known answers and hashes", verify);

  std::string problem = "no command was given";
  try {
    std::reverse(arguments.begin(), arguments.end());
    app.parse(arguments);
    if (chosen) return chosen;
  } catch (const CLI::Success& answer) {
    if (launched_as_root()) app.exit(answer);
    return {};
  } catch (const CLI::ParseError& error) {
    problem = error.what();
    if (app.get_subcommands().empty() && !app.remaining().empty())
      problem = fmt::format("'{}' is not a command", app.remaining().front());
  }
  const std::string cure = app.get_subcommands().empty()
                               ? "Use run, check, import, tune, bench, info or verify; see freshet --help"
                               : fmt::format("See freshet {} --help", app.get_subcommands().front()->get_name());
  return [message = fmt::format("{}. {}.", problem, cure)](const Session&) {
    throw SharedError(ExitStatus::bad_input, message);
  };
}

ExitStatus report(const SharedError& error) {
  if (World().is_root()) fmt::print(stderr, "freshet: error: {}\n", error.what());
  World().barrier();  // a launcher may kill the root as soon as another rank has failed
  return error.status();
}

ExitStatus execute(const Command& command, const Session& session) {
  try {
    command(session);
    return ExitStatus::done;
  } catch (const SharedError& error) {
    return report(error);
  } catch (const std::exception& error) {
    // Only this rank knows, so the others would wait for ever.
    const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    fmt::print(stderr, "freshet: error: {}\n", lacks_memory ? out_of_memory : error.what());
    if (World().size() > 1) MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::failed));
    return ExitStatus::failed;
  }
}

ExitStatus start(const std::vector<std::string>& arguments) {
  std::vector<std::string> for_kokkos;
  std::vector<std::string> ours;
  for (const std::string& word : arguments) (word.starts_with("--kokkos-") ? for_kokkos : ours).push_back(word);
  CaseOptions input;
  RunOptions options;
  TuneOptions tuning;
  const Command command = parse(ours, input, options, tuning);
  if (!command) return ExitStatus::done;
  if (std::find(arguments.begin(), arguments.end(), "run") != arguments.end()) StopRequest::listen_for(SIGUSR1);
  prepare_output();
  try {
    return execute(command, Session(for_kokkos));
  } catch (const SharedError& error) {  // Kokkos did not start, on some rank
    const ExitStatus status = report(error);
    MPI_Finalize();
    return status;
  }
}

}  // namespace
}  // namespace freshet::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(freshet::cli::start({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "freshet: error: %s\n", error.what());
    return static_cast<int>(freshet::ExitStatus::failed);
  }
}
