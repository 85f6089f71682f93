// The ways in which a run is asked to write a checkpoint and exit.
#pragma once

#include "commands.hpp"

namespace freshet::cli {

/// From now on SIGUSR1 and SIGTERM are requests.
void listen_for_stop_signals();

class StopRequest {
 public:
  /// Throws InputError for a bad --max-wall.
  explicit StopRequest(const RunOptions& options);

  /// On this rank.
  [[nodiscard]] bool is_made() const;

 private:
  Stopwatch since_start_;
  double wall_seconds_ = never;
};

}  // namespace freshet::cli
