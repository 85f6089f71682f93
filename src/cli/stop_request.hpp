// The ways in which a run is asked to write a checkpoint and exit.
#pragma once

#include <atomic>
#include <csignal>
#include <regex>

#include "commands.hpp"

namespace freshet::cli {

class StopRequest {
 public:
  /// From now on the signal is a request. Until a run has something to save, SIGTERM is left to end it at once.
  static void listen_for(int signal) {
    struct sigaction action {};
    action.sa_handler = [](int number) { (number == SIGTERM ? terminated_ : signalled_) = true; };
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
  /// On this rank. A kill may follow soon.
  static bool is_urgent() { return terminated_; }

  /// Throws InputError for a bad --max-wall.
  explicit StopRequest(const RunOptions& options) : since_start_(options.since_start) {
    if (!options.max_wall) return;
    std::smatch parts;
    if (!std::regex_match(*options.max_wall, parts, std::regex(R"((\d{1,6}):([0-5]\d):([0-5]\d))"))) {
      throw InputError("--max-wall " + *options.max_wall, "this is not a duration",
                       "Write it as H:MM:SS, such as 1:30:00.");
    }
    wall_seconds_ = 3600.0 * std::stoi(parts[1]) + 60.0 * std::stoi(parts[2]) + std::stoi(parts[3]);
  }

  /// On this rank.
  [[nodiscard]] bool is_made() const { return signalled_ || terminated_ || since_start_.seconds() >= wall_seconds_; }

 private:
  static inline std::atomic<bool> signalled_{false}, terminated_{false};
  Stopwatch since_start_;
  double wall_seconds_ = never;
};

}  // namespace freshet::cli
