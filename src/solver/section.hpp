// The shape of the ground along one boundary.
#pragma once

#include <vector>

#include "freshet/base/series.hpp"
#include "freshet/runtime/world.hpp"

namespace freshet::detail {

class Section {
 public:
  /// Collective. Each rank gives the beds of its own faces.
  Section(const World& world, const std::vector<double>& beds, double cell_size);

  [[nodiscard]] double lowest_bed() const { return lowest_bed_; }
  /// How far above the lowest bed the water stands when it carries `discharge` at critical speed. At least 1 mm.
  [[nodiscard]] double critical_depth(double discharge) const { return rating_.linear_at(discharge); }
  /// The same for water of the given depth all along the section: its speed.
  [[nodiscard]] double speed_of(double discharge, double depth) const { return discharge / (depth * width_); }

 private:
  double lowest_bed_;
  double width_;
  Series rating_;  // depth against discharge, rather than time
};

}  // namespace freshet::detail
