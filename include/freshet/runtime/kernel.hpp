// The launch wrapper: one label, one set of knobs and one timer for each kernel of the time loop.
#pragma once

#include <limits>
#include <string>

#include "freshet/base/geometry.hpp"
#include "freshet/runtime/team.hpp"
#include "freshet/runtime/timers.hpp"

namespace freshet {

namespace detail {

/// A body that needs more than 64 registers says so with a member of this name.
template <class Body, class = void>
inline constexpr int teams_per_multiprocessor = 4;
template <class Body>
inline constexpr int teams_per_multiprocessor<Body, std::void_t<decltype(Body::teams_per_multiprocessor)>> =
    Body::teams_per_multiprocessor;

/// Gives each team its tile.
template <class Body>
struct TileLaunch {
  Body body;
  Knobs knobs;
  Workload workload;
  int tiles_across;
  std::size_t scratch_bytes;

  KOKKOS_FUNCTION void operator()(const TeamMember& member) const {
    const int number = member.league_rank();
    const int j = number / tiles_across * knobs.tile.rows;
    const int i = number % tiles_across * knobs.tile.columns;
    const Tile tile{number, j, i, smaller(knobs.tile.rows, workload.rows - j),
                    smaller(knobs.tile.columns, workload.columns - i)};
    body(Team(member, knobs.vector_length, scratch_bytes), tile);
  }
};

}  // namespace detail

class Kernel {
 public:
  /// Its label is `freshet::<room>::<name>`, and `name` is its key under `tuning`. Throws InputError for bad knobs.
  Kernel(Timers& timers, const std::string& room, const std::string& name, const KnobRequest& request,
         const Workload& workload, Cost cost_per_cell)
      : name_(name),
        timer_(&timers["freshet::" + room + "::" + name]),
        knobs_(choose_knobs(request, workload)),
        workload_(workload),
        cost_(cost_per_cell * workload.columns * workload.rows),
        waits_(device_is_host || timers.mode() == TimerMode::kernels) {}

  [[nodiscard]] KernelKnobs knobs() const { return {name_, knobs_}; }

  [[nodiscard]] int tiles() const {
    return tiles_across() * static_cast<int>(divide_rounding_up(workload_.rows, knobs_.tile.rows));
  }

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
  [[nodiscard]] int tiles_across() const {
    return static_cast<int>(divide_rounding_up(workload_.columns, knobs_.tile.columns));
  }

  template <class Body>
  void timed(const Body& body, bool wait) const {
    if (tiles() == 0) return;
    const Stopwatch stopwatch;
    const std::size_t scratch = scratch_bytes(knobs_, workload_);
    TeamPolicy<detail::teams_per_multiprocessor<Body>> policy(tiles(), knobs_.team_size,
                                                              device_is_host ? 1 : knobs_.vector_length);
    policy.set_scratch_size(scratch_level, Kokkos::PerTeam(scratch > 0 ? scratch + scratch_alignment : 0))
        .set_chunk_size(1);
    Kokkos::parallel_for(timer_->label, policy,
                         detail::TileLaunch<Body>{body, knobs_, workload_, tiles_across(), scratch});
    if (wait) Device().fence();
    timer_->tally.add(wait ? stopwatch.seconds() : std::numeric_limits<double>::quiet_NaN(), cost_);
  }

  std::string name_;
  Timer* timer_;
  Knobs knobs_;
  Workload workload_;
  Cost cost_;
  bool waits_;
};

}  // namespace freshet
