// Carries a struct of four numbers for each lane from one SIMD loop to the next.
#pragma once

#include "freshet/runtime/team.hpp"

namespace freshet::detail {

/// Member by member, because a loop that copies a whole struct does not vectorise.
template <template <class> class Four, class Real, int lanes = Batch::widest>
class FourPerLane {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Four<Real> operator[](int n) const { return {a_[n], b_[n], c_[n], d_[n]}; }
  KOKKOS_FORCEINLINE_FUNCTION void set(int n, Four<Real> values) {
    const auto& [a, b, c, d] = values;
    a_[n] = a;
    b_[n] = b;
    c_[n] = c;
    d_[n] = d;
  }

 private:
  alignas(scratch_alignment) Kokkos::Array<Real, lanes> a_, b_, c_, d_;
};

}  // namespace freshet::detail
