// Walls, and the boundaries that the case names.
#pragma once

#include "boundary_cells.hpp"
#include "state/subdomain_state.hpp"
#include "step/regions.hpp"

namespace freshet::detail {

template <class Real>
class Boundaries {
 public:
  /// Collective.
  Boundaries(SubdomainState<Real>& state, const Box& interior);

  [[nodiscard]] const BoundaryTables& tables() const { return tables_; }
  /// Before the step's own kernels in that region.
  void advance(const Stage<Real>& stage, Region region);
  /// Shares out each inlet and rating for the step that follows this stage, and adds this rank's weights to the tables.
  void weigh_inlets(const Stage<Real>& stage);

  FlowTotals totals, tracer_totals;
  std::vector<std::string> warnings;

 private:
  /// `beds` are those along each boundary.
  void make_tables(const SubdomainState<Real>& state, const std::vector<std::vector<double>>& beds);

  Scheme scheme_;
  View1D<const CrestFace> crests_;
  View1D<const DeviceBoundaryCell> cells_;  // those of the interior come first
  Index interior_cells_ = 0;
  View1D<BoundaryFace> faces_;
  View1D<const int> inlet_faces_;
  Curves curves_;
  BoundaryTables tables_;
  Kernel *advance_, *weigh_;
};

}  // namespace freshet::detail
