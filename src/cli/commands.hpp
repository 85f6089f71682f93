// The commands, each of which all ranks run. They throw SharedError, and only the root prints.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "freshet/input/case.hpp"
#include "freshet/input/import.hpp"
#include "freshet/runtime/session.hpp"
#include "freshet/runtime/timers.hpp"
#include "freshet/suite/plan.hpp"

namespace freshet::cli {

struct CaseOptions {
  std::string file;
  std::vector<std::string> overrides;
  std::optional<std::string> tuning;
  bool tuning_is_carried = false;
};

struct ImportOptions {
  std::string source;
  std::string out;
  bool overwrite = false;
  RasterFormat rasters = RasterFormat::automatic;
};

struct TuneOptions {
  std::filesystem::path out = "tuning.yaml";
  double budget = 60;  ///< in seconds
};

struct BenchOptions {
  suite::Selection selection;
  std::string out = "results/bench";
  bool list = false;
};

struct RunOptions {
  std::optional<std::filesystem::path> out;
  bool overwrite = false;
  bool restart = false;
  std::optional<std::string> max_wall;
  std::string progress = "auto";
  Stopwatch since_start;
};

void run(const Session& session, const CaseOptions& input, const RunOptions& options);
void check(const Session& session, const CaseOptions& input);
void import_foreign(const Session& session, const ImportOptions& options);
void tune(const Session& session, const CaseOptions& input, const TuneOptions& options);
void bench(const Session& session, const BenchOptions& options);
void info(const Session& session);
void verify(const Session& session);

}  // namespace freshet::cli
