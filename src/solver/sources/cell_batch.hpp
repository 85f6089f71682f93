// A few neighbouring cells of a row, on their way from the fluxes to the store: in registers on a GPU, and in the
// first cache on a CPU.
#pragma once

#include "freshet/runtime/team.hpp"
#include "freshet/runtime/timers.hpp"
#include "state/clock.hpp"
#include "state/field_registry.hpp"

namespace freshet::detail {

template <class Real>
class CellBatch {
 public:
  KOKKOS_FORCEINLINE_FUNCTION CellBatch(const Layout& layout, int j, Batch batch)
      : batch(batch), j(j), first(layout.at(j, batch.first)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> at(int n) const { return {h_[n], hu_[n], hv_[n]}; }
  KOKKOS_FORCEINLINE_FUNCTION void set(int n, Conserved<Real> cell) {
    h_[n] = cell.h;
    hu_[n] = cell.hu;
    hv_[n] = cell.hv;
  }
  /// Sets each cell n to new_value(n). This is a SIMD loop on a CPU.
  template <class NewValue>
  KOKKOS_FORCEINLINE_FUNCTION void set_each(const NewValue& new_value) {
    batch.each([&](int n) FRESHET_INLINE { set(n, new_value(n)); });
  }
  /// The parameter's value for each cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Real* values_of(const Parameter<Real>& parameter) const {
    return parameter.from(j, batch.first);
  }

  const Batch batch;
  const int j;
  const Offset first;  ///< cell n is at first + n in a field

 private:
  PerLane<Real> h_, hu_, hv_;
};

}  // namespace freshet::detail
