// The discharge of a culvert, from the levels at its ends. docs/structures.md has the formulas and their source.
#pragma once

#include "freshet/input/structure.hpp"
#include "freshet/numerics/water.hpp"
#include "state/curves.hpp"

namespace freshet::detail {

struct Culvert {
  Kokkos::Array<double, 2> invert = {};
  double height = 0;
  bool has_flap = false;
  // Tables, against the head over the invert, for as long as the inlet is not drowned.
  Curve free_inlet = {}, critical_depth = {};
  // Then it is an orifice.
  double drowning_head = 0, orifice = 0, centre = 0;
  Curve opening = {};  ///< A / sqrt(losses), against the depth in the barrel

  Culvert() = default;
  Culvert(const Structure& culvert, std::array<double, 2> inverts, Curves& curves);

  /// From end `in`, whose level is the higher, to the other.
  [[nodiscard]] KOKKOS_FUNCTION double discharge(int in, double level_in, double level_out) const {
    const double head = level_in - larger(invert[0], invert[1]);
    if (head <= 0 || (has_flap && in == 1)) return 0;
    const double by_inlet = head < drowning_head ? free_inlet.at(head) : orifice * sqrt(head - centre);

    const double tail = larger(level_out - invert[1 - in], critical_depth.at(head));
    const double depth = (smaller(level_in - invert[in], height) + smaller(tail, height)) / 2;
    const double fall = larger(level_in - (invert[1 - in] + tail), 0.0);
    return smaller(by_inlet, opening.at(depth) * sqrt(2 * gravity<double> * fall));
  }
};

}  // namespace freshet::detail
