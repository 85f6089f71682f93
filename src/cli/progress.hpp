// Shows on standard error how far a run has come: a bar on a terminal, and occasional lines in a log.
#pragma once

#include "freshet/solver/simulation.hpp"

namespace freshet::cli {

class Progress {
 public:
  /// `mode` is the value of --progress.
  Progress(const std::string& mode, const TimeControl& goal, const Simulation& simulation);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Cheap enough for every step.
  void update();

 private:
  [[nodiscard]] double share_done() const;
  void show();

  bool is_shown_;
  bool is_bar_;
  TimeControl goal_;
  const Simulation& simulation_;
  Stopwatch stopwatch_;
  Index first_step_;
  double first_share_;
  double next_showing_;
};

}  // namespace freshet::cli
