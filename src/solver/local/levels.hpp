// A rank's blocks, sorted into levels for one round of local steps. round.cpp says in which order these act.
#pragma once

#include "seams.hpp"
#include "state/subdomain_state.hpp"

namespace freshet::detail {

template <class Real>
class Levels {
 public:
  explicit Levels(SubdomainState<Real>& state);

  /// Collective. From the state `now.from`, for steps of level 0 that suit `fastest_wave`. No level's own steps will be
  /// longer than `longest_step`.
  void choose(const Stage<Real>& now, double time, double fastest_wave, double longest_step);
  [[nodiscard]] bool are_chosen() const { return !map_.is_empty(); }
  /// The next choice looks at sleeping blocks too, as the water or the rain has changed other than by a step.
  void wake_all() { looks_everywhere_ = true; }
  /// On this rank.
  [[nodiscard]] Index cells_of(int level) const { return cells_.at(level); }

  /// Keeps the blocks of the levels from 1 to `highest` as they are, through a step that they sit out.
  void hold(Stage<Real> stage, int highest) const;
  /// The stage of one level's step, with its seams booked. Finer levels must come first.
  [[nodiscard]] Stage<Real> begin_step(Stage<Real> stage, int level);
  /// After the steps of those levels.
  void end_steps(Stage<Real> stage, int lowest, int highest);

  struct Waves {
    double fastest;  ///< above level 0
    double strain;   ///< the most that any of those levels bears, times the steps that it takes at once
  };
  /// On this rank. Waits for all that is queued.
  [[nodiscard]] Waves waves() const;

  /// For the balancer.
  [[nodiscard]] std::vector<WorkMap::Patch> work() const;

 private:
  /// In the whole grid's indices.
  [[nodiscard]] Box cells_in(CellIndex block) const;
  void sort_blocks();
  void list_seams();
  [[nodiscard]] Blocks blocks_up_to(int lowest, int highest) const;
  [[nodiscard]] View1D<Clock<Real>> clock_of(int level) const;
  void cover_seams(Kernel& kernel, int lowest, int highest) const;

  const Case& flood_;
  const Subdomain& subdomain_;
  Box own_blocks_;
  BlockGrid grid_;
  LevelMap map_;
  std::vector<Index> forced_blocks_;  // whose boundaries, sources or structures are set for each of the shortest steps
  bool looks_everywhere_ = true;
  Real grid_speed_ = 0;
  std::array<Index, top_level + 1> cells_{};
  std::array<int, top_level + 2> first_seam_{};

  Mirrored<Real> block_waves_;
  Mirrored<BlockState> states_;
  Mirrored<std::uint8_t> open_pages_;
  Mirrored<Seam> seams_;
  Mirrored<Clock<Real>> clocks_;  // Level 0 has the solver's own. In its place is one that gathers the seams' strain.
  SeamBooks<Real> books_;
  Kernel &find_waves_, &hold_, &book_, &watch_;
  Kernel catch_up_;
};

}  // namespace freshet::detail
