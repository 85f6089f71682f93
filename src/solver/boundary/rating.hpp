// An outlet whose discharge follows from the level along it.
#pragma once

#include "freshet/numerics/curve.hpp"

namespace freshet::detail {

/// Sums along a boundary are in whole numbers of this part, which add up exactly in any order.
inline constexpr double units_of_sums = 1 << 22;

struct Rating {
  /// What is summed over its faces. The first is all that an inlet has.
  enum Sum { weight, weighted_head, outflow, celerity, sums };

  Curve curve;  ///< with levels in place of times

  /// The last segment goes on beyond the table.
  [[nodiscard]] KOKKOS_FUNCTION double at(double level) const {
    const Series::Row last = curve.rows[curve.count - 1], before = curve.rows[curve.count - 2];
    return curve.at(level) + larger(level - last.time, 0.0) * (last.value - before.value) / (last.time - before.time);
  }

  /// To let out more than arrives lowers the level at the faces, by the wave that runs back inwards. Solving for that
  /// level keeps a steep table from oscillating.
  [[nodiscard]] KOKKOS_FUNCTION double discharge(const double* sum, double lowest_bed, double cell_size) const {
    const double level = lowest_bed + sum[weighted_head] / sum[weight];
    const double arriving = sum[outflow] * cell_size / units_of_sums,
                 stiffness = sum[celerity] * cell_size / units_of_sums;
    double low = 0, high = at(level + arriving / stiffness);
    for (int n = 0; n < 48; ++n) {
      const double middle = (low + high) / 2;
      middle > at(level - (middle - arriving) / stiffness) ? high = middle : low = middle;
    }
    return low;
  }
};

}  // namespace freshet::detail
