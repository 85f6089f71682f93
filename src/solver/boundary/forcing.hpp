// What boundaries and sources prescribe over time, and how that limits the step.
#pragma once

#include "freshet/base/physics.hpp"
#include "freshet/numerics/curve.hpp"
#include "freshet/numerics/water.hpp"
#include "freshet/runtime/array.hpp"
#include "rating.hpp"

namespace freshet::detail {

/// What a boundary prescribes during one step.
struct BoundarySetting {
  BoundaryType type;
  double value;  ///< for an inlet or a rating, the unit discharge for each unit of weight
  double jet_depth;
};

struct BoundaryForcing {
  BoundaryType type;
  BoundaryValue meaning;  ///< value_for(type), which nvcc will not call in a kernel
  Curve value, jet_depth;
  double lowest_bed;

  // Of an inlet.
  int inlet = 0;  ///< its first place in `weight_sums`, which a rating has too
  double width = 0;
  Curve critical_depth = {};  ///< above the lowest bed, against the discharge

  Rating rating = {};

  /// Of the water outside, which limits the step while the cells inside are still dry.
  [[nodiscard]] KOKKOS_FUNCTION double fastest_wave(double from, double to) const {
    const double most = value.is_given() ? value.max_over(from, to) : 0;
    switch (meaning) {
      case BoundaryValue::none:
      case BoundaryValue::rating:
      case BoundaryValue::slope: return 0;
      case BoundaryValue::depth: return celerity(larger(most, 0.0));
      case BoundaryValue::level: return celerity(larger(most - lowest_bed, 0.0));
      case BoundaryValue::discharge: break;
    }
    if (most <= 0) return 0;
    // No flow that carries this discharge has slower waves, so a wet inlet does not shorten the step.
    constexpr double least_speed_over_critical = 1.889;
    const double jet = jet_depth.is_given() ? jet_depth.at(from) : 0;
    return larger(least_speed_over_critical * celerity(critical_depth.at(most)),
                  jet > 0 ? most / (jet * width) + celerity(jet) : 0);
  }

  [[nodiscard]] KOKKOS_FUNCTION BoundarySetting mean_over(double from, double to) const {
    return {type, value.is_given() ? value.mean_over(from, to) : 0,
            jet_depth.is_given() ? jet_depth.mean_over(from, to) : 0};
  }
};

struct SourceForcing {
  Curve discharge;
  double area;

  /// In m/s. Like rain, it limits the step on dry ground.
  [[nodiscard]] KOKKOS_FUNCTION double fastest_rise(double from, double to) const {
    return larger(discharge.max_over(from, to) / area, 0.0);
  }
  [[nodiscard]] KOKKOS_FUNCTION double layer_over(double from, double to) const {
    return discharge.mean_over(from, to) * (to - from) / area;
  }
};

/// Time-step control turns `forcings` into `settings` at the start of each step.
struct BoundaryTables {
  View1D<const BoundaryForcing> forcings;
  View1D<BoundarySetting> settings;
  Mirrored<double> weight_sums;  ///< one for each inlet and a few for each rating, to be summed over the ranks
};

struct SourceTables {
  View1D<const SourceForcing> forcings;
  View1D<double> layers;
};

}  // namespace freshet::detail
