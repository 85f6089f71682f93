// The kernel that moves particles. It goes along x and then along y, so it never needs a corner of the halo.
#pragma once

#include "particle_store.hpp"
#include "step/stage.hpp"

namespace freshet::detail {

/// The last position before a face, which itself belongs to the next cell.
KOKKOS_INLINE_FUNCTION double just_before(double face) { return face * (1 - 0x1p-53); }

/// Brings a position back in through a periodic side.
KOKKOS_INLINE_FUNCTION double wrapped(double position, double extent) {
  const double inside = position < 0 ? position + extent : position >= extent ? position - extent : position;
  return smaller(inside, just_before(extent));
}

template <class Real>
struct Drift {
  static constexpr int teams_per_multiprocessor = 1;
  using Pair = Kokkos::Array<double, 2>;

  int axis;  ///< 0 chooses the step's move and makes its part along x; 1 makes the rest
  View1D<Particle> particles;
  Outbox outbox;
  Layout layout;
  State<Real> before, now;
  View1D<const Real> bed;
  Crests crests;
  View1D<const std::uint8_t> exits;  ///< a bit for each side of a cell, set if that is an open boundary
  View1D<const Clock<Real>> clock;
  Pair first_cell, own_cells, all_cells;
  double cell_size;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (!clock(0).is_running) return;
    team.for_each_item(tile, [&](int n) {
      Particle& particle = particles(n);
      if (particle.number == Particle::nobody) return;
      if (particle.is_gone) {
        particle.move[axis] = 0;
        return;
      }
      const Offset k = cell_of(particle);
      if (axis == 0) choose_move(particle, k);
      make_move(particle, k);
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION Offset cell_of(const Particle& particle) const {
    return layout.at(static_cast<int>(std::floor(particle.at[1]) - first_cell[1]),
                     static_cast<int>(std::floor(particle.at[0]) - first_cell[0]));
  }

  /// Heun's method, between the states at the two ends of the step.
  KOKKOS_FUNCTION void choose_move(Particle& particle, Offset k) const {
    constexpr double longest_move = 0.75;  // more than any stable step gives, and never past the next cell
    const double per_speed = seconds_adrift(particle, clock(0)) / cell_size;
    const Pair from{
        {particle.at[0] - std::floor(particle.at[0]) - 0.5, particle.at[1] - std::floor(particle.at[1]) - 0.5}};
    const Pair first = velocity(before, k, from);
    const Pair second = velocity(now, k, {{fma(per_speed, first[0], from[0]), fma(per_speed, first[1], from[1])}});
    for (int a = 0; a < 2; ++a)
      particle.move[a] = clamped(per_speed * (first[a] + second[a]) / 2, -longest_move, longest_move);
  }

  /// In the latest step.
  KOKKOS_FUNCTION static double seconds_adrift(const Particle& particle, const Clock<Real>& clock) {
    return clamped(clock.time - particle.release_time, 0.0, clock.last_step);
  }

  /// Linear from the cell's centre towards the two nearest neighbours. A wall or a shore is a mirror.
  [[nodiscard]] KOKKOS_FUNCTION Pair velocity(const State<Real>& state, Offset k, Pair from_centre) const {
    const Water<Real> water = water_of(state.at(k));
    const Pair own{{water.normal, water.tangential}};
    Pair result = own;
    for (int a = 0; a < 2 && is_wet(state, k); ++a) {
      const bool forwards = from_centre[a] > 0;
      Pair other = own;
      if (const Offset next = next_to(k, a, forwards); is_wet(state, next)) {
        const Water<Real> beyond = water_of(state.at(next));
        other = {{beyond.normal, beyond.tangential}};
      } else if (!is_exit(k, a, forwards)) {
        other[a] = -own[a];
      }
      for (int b = 0; b < 2; ++b) result[b] = fma(other[b] - own[b], fabs(from_centre[a]), result[b]);
    }
    return result;
  }

  KOKKOS_FUNCTION void make_move(Particle& particle, Offset k) const {
    double& position = particle.at[axis];
    double& move = particle.move[axis];
    const bool forwards = move > 0;
    const double cell = std::floor(position);
    if (std::floor(position + move) == cell) {
      position += move;
    } else if (is_wet(now, next_to(k, axis, forwards)) && !is_dammed(k, forwards)) {
      position = wrapped(position + move, all_cells[axis]);
      if (position < first_cell[axis] || position >= first_cell[axis] + own_cells[axis])
        outbox.take(particle, forwards);
    } else if (is_exit(k, axis, forwards)) {
      // It stays on the inside of the face, and so with this rank.
      const double face = forwards ? just_before(cell + 1) : cell;
      move = face - position;
      position = face;
      particle.is_gone = true;
    } else {
      move = 0;
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_dammed(Offset k, bool forwards) const {
    const int face = crests.find(k, 2 * axis + (forwards ? 1 : 0));
    return face != Crests::none && crests.faces(face).level.at(clock(0).time) >= bed(k) + now.h(k);
  }

  [[nodiscard]] KOKKOS_FUNCTION Offset next_to(Offset k, int along, bool forwards) const {
    return k + (along == 0 ? 1 : layout.pitch) * (forwards ? 1 : -1);
  }
  [[nodiscard]] KOKKOS_FUNCTION bool is_exit(Offset k, int along, bool forwards) const {
    return (exits(k) >> (2 * along + (forwards ? 1 : 0)) & 1) != 0;
  }
  KOKKOS_FUNCTION static bool is_wet(const State<Real>& state, Offset k) { return wetness(state.h(k)) > 0; }
};

}  // namespace freshet::detail
