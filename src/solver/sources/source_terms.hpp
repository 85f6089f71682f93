// The source terms that a case may switch on. Each acts on a cell by itself, inside the step's own kernel, and costs
// one branch for each batch when it is off. docs/extending.md says how to add one. Rain is fused with the fluxes
// instead, and friction with the store.
#pragma once

#include "infiltration.hpp"
#include "local/seam_books.hpp"
#include "wind.hpp"

namespace freshet::detail {

/// Does to each term what is done to it.
template <class... Terms>
struct TermList : Terms... {
  static Cost cost(const Case& flood) { return (Terms::cost(flood) + ...); }
  void declare(const Case& flood, FieldRegistry& fields) { (Terms::declare(flood, fields), ...); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool any_is_on() const { return (Terms::is_on || ...); }
  /// On one thread, once the step's two ends are known.
  KOKKOS_FUNCTION void begin_step(double from, double to) const {
    ((Terms::is_on ? Terms::begin_step(from, to) : void()), ...);
  }
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION void apply(CellBatch<Real>& cells, const StepSize<Real>& step) const {
    ((Terms::is_on ? Terms::apply(cells, step) : void()), ...);
  }
};

template <class Real>
using SourceTerms = TermList<SeamBooks<Real>, WindStress<Real>, SoilInfiltration<Real>>;

}  // namespace freshet::detail
