// The faces of one cell, solved straight from the grid. Only `march` has a quicker way.
#pragma once

#include "stage.hpp"

namespace freshet::detail {

template <class Scheme>
class FacesOfCell {
  using Real = typename Scheme::Real;
  template <Side side>
  static constexpr bool is_x = side == west || side == east;
  template <Side side>
  static constexpr int towards = side == east || side == north ? 1 : -1;

 public:
  KOKKOS_FORCEINLINE_FUNCTION FacesOfCell(const Stage<Real>& stage, int j, int i, StepSize<Real> step)
      : stage_(stage), j_(j), i_(i), step_(step), own_(profiles(j, i)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SolvedFaces<Real> all() const {
    return {flux<west>(), flux<east>(), flux<south>(), flux<north>()};
  }

  /// Towards the east or the north, whichever side it is.
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION LimitedFlux<Real> flux() const {
    constexpr int left = towards < side >> 0 ? 0 : -1;
    const auto beds = [&](int n) FRESHET_INLINE { return bed<side>(left + n); };
    if constexpr (Scheme::order == 1) {
      const auto waters = [&](int n) FRESHET_INLINE { return water<side>(left + n); };
      return Scheme::between_cells(waters, beds, step_.grid_speed);
    } else {
      const Profile<Real> own = is_x<side> ? own_.x : own_.y;
      const Profile<Real> other = is_x<side> ? profiles(j_, i_ + towards<side>).x : profiles(j_ + towards<side>, i_).y;
      return Scheme::between_profiles(left == 0 ? own : other, left == 0 ? other : own, beds, step_.grid_speed);
    }
  }

  // These four look outwards through a side, from cell 0, which is this one.
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> water_outwards(int n) const {
    return towards<side> > 0 ? water<side>(n) : mirrored(water<side>(-n));
  }
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real bed_outwards(int n) const {
    return bed<side>(towards<side> * n);
  }
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Edge<Real> edge() const {
    if constexpr (Scheme::order == 1) return {water_outwards<side>(0), 0, 0};
    const Profile<Real> own = is_x<side> ? own_.x : own_.y;
    const Edge<Real> edge = edge_of(own.centre, own.slopes, Real(towards<side>));
    return {towards<side> > 0 ? edge.water : mirrored(edge.water), edge.bed_rise, edge.push};
  }
  /// The water that limits what may leave.
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> giving() const {
    if constexpr (Scheme::order == 1) return water_outwards<side>(0);
    const Water<Real> own = (is_x<side> ? own_.x : own_.y).giving();
    return towards<side> > 0 ? own : mirrored(own);
  }

 private:
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Offset along(int n) const {
    return stage_.layout.at(j_, i_) + Offset{n} * (is_x<side> ? 1 : stage_.layout.pitch);
  }
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real bed(int n) const {
    return stage_.bed(along<side>(n));
  }
  template <Side side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> water(int n) const {
    const Water<Real> facing_east = water_of(stage_.from.at(along<side>(n)));
    return is_x<side> ? facing_east : turned(facing_east);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Profiles<Real> profiles(int j, int i) const {
    if constexpr (Scheme::order == 1) return {};
    const auto at = [&](int up, int right) FRESHET_INLINE { return stage_.layout.at(j + up, i + right); };
    const auto water = [&](int up, int right) FRESHET_INLINE { return water_of(stage_.from.at(at(up, right))); };
    const auto bed = [&](int up, int right) FRESHET_INLINE { return stage_.bed(at(up, right)); };
    return profiles_of<Ground::any>(water, bed, step_.dt_over_dx, stage_.forces_in_row(j, i, step_)(0, water(0, 0).h));
  }

  const Stage<Real>& stage_;
  int j_, i_;
  StepSize<Real> step_;
  Profiles<Real> own_;
};

}  // namespace freshet::detail
