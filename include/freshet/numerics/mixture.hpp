// The concentration of a tracer in a cell, after layers of water have been poured together there.
#pragma once

#include "freshet/numerics/arithmetic.hpp"

namespace freshet {

/// A mean that is weighted by depth, which conserves the tracer and cannot leave the range of what went into it.
template <class Real>
class Mixture {
 public:
  /// Starts with what is left of the cell's own water.
  KOKKOS_FORCEINLINE_FUNCTION Mixture(Real layer, Real concentration) : base_(concentration) {
    add(layer, concentration);
  }

  /// A layer that is not positive adds nothing.
  KOKKOS_FORCEINLINE_FUNCTION void add(Real layer, Real concentration) {
    const Real depth = larger(layer, Real(0));
    depth_ += depth;
    excess_ = fma(depth, concentration - base_, excess_);
    least_ = smaller(layer > 0 ? concentration : unbounded, least_);
    most_ = larger(layer > 0 ? concentration : -unbounded, most_);
  }

  /// Adds an amount without any water. It stems from concentrations within `room` of `centre`.
  KOKKOS_FORCEINLINE_FUNCTION void shift(Real amount, Real centre, Real room) {
    excess_ += amount;
    least_ = smaller(amount != 0 ? centre - room : unbounded, least_);
    most_ = larger(amount != 0 ? centre + room : -unbounded, most_);
  }

  /// Of the cell, once it is `depth` deep. A dry one has 0, and so has the far tail of a plume, or it would be
  /// denormal.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real concentration_in(Real depth) const {
    constexpr Real negligible = sizeof(Real) == 8 ? Real(1e-100) : Real(1e-20);
    // The bounds catch only rounding.
    const Real mean = clamped(base_ + excess_ / (depth_ > 0 ? depth_ : Real(1)), least_, most_);
    return smaller(smaller(depth, depth_), fabs(mean) - negligible) > 0 ? mean : Real(0);
  }

 private:
  static constexpr Real unbounded = std::numeric_limits<Real>::max();

  Real base_;  // differences from it are summed, so a cell that gets nothing new keeps every bit
  Real depth_ = 0;
  Real excess_ = 0;
  Real least_ = unbounded;
  Real most_ = -unbounded;
};

}  // namespace freshet
