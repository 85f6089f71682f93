// Writes a simulation's fields, particles, series and checkpoints as they fall due. Every method is collective.
#pragma once

#include <filesystem>
#include <memory>

#include "freshet/solver/simulation.hpp"

namespace freshet {

class Recorder {
 public:
  /// Writes the initial state or, after a restart, cuts the earlier results back to the simulation's time.
  Recorder(const std::filesystem::path& folder, const Case& flood, const World& world, const Simulation& simulation,
           Timers& timers, bool restarted);
  ~Recorder();

  /// The simulation must not go beyond the first step that reaches this time before `record` is called.
  [[nodiscard]] double next_due() const;
  /// The same, leaving out checkpoints.
  [[nodiscard]] double next_result() const;
  /// After each advance but the last. A frame may still be being written when this returns.
  void record();
  /// Until that is done.
  void wait();
  /// Not collective. Whether it has failed, so that the next `wait` or `finish` will throw.
  [[nodiscard]] bool has_failed() const;
  /// After the last. A run that is `paused` always gets a checkpoint.
  void finish(bool paused);
  /// Instead, after a failure: saves what can still be saved.
  void salvage();

  /// Once that holds on any rank, a step with a great many samples gets a few seconds, and loses the rest of them.
  void hurry_when(std::function<bool()> is_urgent);
  [[nodiscard]] bool has_hurried() const;

  /// About the earlier results of a restart.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  class Files;
  std::unique_ptr<Files> files_;
};

}  // namespace freshet
