// The launch wrapper: one label, one set of knobs and one timer for each kernel of the time loop.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "freshet/runtime/tiling.hpp"
#include "freshet/runtime/timers.hpp"

namespace freshet {

namespace detail {

/// A body that needs more than 64 registers says so with a member of this name.
template <class Body, class = void>
inline constexpr int teams_per_multiprocessor = 4;
template <class Body>
inline constexpr int teams_per_multiprocessor<Body, std::void_t<decltype(Body::teams_per_multiprocessor)>> =
    Body::teams_per_multiprocessor;

/// Only such a body is compiled a second time, for tight launch bounds, and not if it wants a multiprocessor to itself.
template <class Body, class = void>
inline constexpr bool has_tight_form = false;
template <class Body>
inline constexpr bool has_tight_form<Body, std::void_t<decltype(Body::teams_per_multiprocessor)>> =
    !device_is_host && Body::teams_per_multiprocessor > 1;

/// Gives each team its tile.
template <class Body>
struct TileLaunch {
  Body body;
  Tiling tiling;
  int vector_length;
  std::size_t scratch_bytes;

  KOKKOS_FUNCTION void operator()(const TeamMember& member) const {
    body(Team(member, vector_length, scratch_bytes), tiling.tile(member.league_rank()));
  }
};

}  // namespace detail

class Kernel {
 public:
  /// Its label is `freshet::<module>::<name>`, and `name` is its key under `tuning`. Throws InputError for bad knobs.
  Kernel(Timers& timers, const std::string& module_name, const std::string& name, const KnobRequest& request,
         const Workload& workload, Cost cost_per_cell);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] KernelKnobs knobs() const { return {name_, knobs_}; }
  [[nodiscard]] int tiles() const { return tiling_.count(); }
  /// Throws InputError for bad knobs.
  void retune(const KnobRequest& request);

  /// From now on the tiles cover these rectangles, rather than the whole workload.
  void cover(std::vector<Box> areas);
  /// The same for one rectangle. It allocates nothing, so a step may call it.
  void cover_only(const Box& area);
  /// For a body that passes over some cells: takes that share off the cost of the launches since the last call.
  void discount(double share);

  /// body(team, tile) for every tile. On a GPU this returns at once, unless every kernel is being timed.
  template <class Body>
  void launch(const Body& body) const {
    timed(body, waits_);
  }

  template <class Body>
  void launch_and_wait(const Body& body) const {
    timed(body, true);
  }

 private:
  template <class Body>
  void timed(const Body& body, bool wait) const {
    if (tiles() == 0) return;
    const Stopwatch stopwatch;
    constexpr int teams = detail::teams_per_multiprocessor<Body>;
    constexpr int tight_teams = detail::has_tight_form<Body> ? teams + 1 : teams;
    knobs_.launch_bounds == LaunchBounds::tight ? dispatch<tight_teams>(body) : dispatch<teams>(body);
    // A CPU's launches return when they are done.
    if (wait && !device_is_host) ExecutionSpace().fence();
    timer_->tally.add(wait ? stopwatch.seconds() : std::numeric_limits<double>::quiet_NaN(), cost_);
    ++undiscounted_;
  }

  template <int teams, class Body>
  void dispatch(const Body& body) const {
    const std::size_t scratch = scratch_bytes(knobs_, workload_);
    TeamPolicy<teams> policy(tiles(), knobs_.team_size, device_is_host ? 1 : knobs_.vector_length);
    policy.set_scratch_size(scratch_level, Kokkos::PerTeam(scratch > 0 ? scratch + scratch_alignment : 0))
        .set_chunk_size(1);
    Kokkos::parallel_for(timer_->label, policy, detail::TileLaunch<Body>{body, tiling_, knobs_.vector_length, scratch});
  }

  std::string name_;
  Timer* timer_;
  Workload workload_;
  Knobs knobs_;
  std::vector<Box> areas_;
  Tiling tiling_;
  Cost cost_per_cell_, cost_;
  bool waits_;
  mutable Index undiscounted_ = 0;
};

}  // namespace freshet
