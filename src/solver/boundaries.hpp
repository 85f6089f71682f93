// The rim of a rank's cells: walls, and the boundaries that the case names.
#pragma once

#include "freshet/runtime/kernel.hpp"
#include "rim.hpp"
#include "section.hpp"

namespace freshet::detail {

/// Collective where it is made, and in `accounts()`.
template <class Real>
class Boundaries {
 public:
  Boundaries(const Case& flood, const Subdomain& subdomain, const std::vector<RimCell>& rim, const Fields<Real>& fields,
             Timers& timers);

  /// One for each inlet, to be summed over the ranks.
  [[nodiscard]] int weight_sums() const { return static_cast<int>(inlets_.size()); }
  /// Shares out each inlet for the step that starts at `time`, and adds this rank's weights to `sums`.
  void weigh_inlets(const Fields<Real>& fields, double time, const Array<double>& sums);

  /// Of the water outside, which limits the step while the cells inside are still dry.
  [[nodiscard]] double fastest_wave(double from, double to) const;
  /// Sets the boundaries to their means over a step.
  void prepare(double from, double to, std::span<const double> weight_sums);
  /// Advances the cells that the step's own kernels left empty.
  void advance(const Stage<Real>& stage);

  [[nodiscard]] Accounts& accounts() { return accounts_; }
  [[nodiscard]] const Accounts& accounts() const { return accounts_; }
  [[nodiscard]] std::vector<KernelKnobs> knobs() const { return {step_rim_.knobs(), weigh_.knobs()}; }

 private:
  struct Lists;
  Boundaries(const Case& flood, const World& world, const Lists& lists, Timers& timers);

  const Case& flood_;
  std::vector<int> inlets_;  // their numbers among the boundaries
  std::vector<Section> sections_;
  Array<const RimEntry> rim_;
  Array<BoundaryFace> faces_;
  Array<const Kokkos::pair<int, int>> inlet_faces_;  // the face and its inlet
  Mirrored<double> inlet_levels_;
  Mirrored<BoundarySetting> settings_;
  bool settings_vary_ = false;
  Accounts accounts_;
  Kernel step_rim_;
  Kernel weigh_;
};

}  // namespace freshet::detail
