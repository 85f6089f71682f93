// A CPU's prefetcher does not follow short rows, and with the widest vectors it falls behind on long ones too. So a
// marching team asks for the next row itself, a few fields before each loop over this one, and the waiting overlaps
// with arithmetic. A GPU needs none of it.
#pragma once

#include "stage.hpp"

namespace freshet::detail {

#ifdef __AVX512F__
inline constexpr int marching_batch = 96;  // asks for few lines at once, which gains a tenth over 256 on a Zen 5
inline constexpr int longest_batch_to_prefetch = widest_host_batch;
#else
inline constexpr int marching_batch = 256;
inline constexpr int longest_batch_to_prefetch = 128;  // longer ones lose 8 % by it on a Zen 3
#endif

/// What some columns will need in the row after row j.
template <class Real>
class NextRow {
 public:
  KOKKOS_FORCEINLINE_FUNCTION NextRow(const Stage<Real>& stage, int j, int first_column, int columns)
      : stage_(stage), j_(j + 1), first_column_(first_column), columns_(columns) {}

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_old_water(int rows_ahead) const {
    ask(j_ + rows_ahead, stage_.from.h.data(), stage_.from.hu.data(), stage_.from.hv.data());
  }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_bed(int rows_ahead) const { ask(j_ + rows_ahead, stage_.bed.data()); }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_new_water() const { ask(j_, stage_.to.h.data(), stage_.to.hu.data()); }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_the_rest() const {
    ask(j_, stage_.to.hv.data());
    prefetch_bed(2);
    const Maxima<Real>& maxima = stage_.maxima;
    if (maxima.are_kept()) ask(j_, maxima.depth.data(), maxima.speed_squared.data(), maxima.arrival.data());
    const TracerStage<Real>& tracers = stage_.tracers;
    for (int tracer = 0; tracer < tracers.count; ++tracer) {
      ask(j_ + 2, tracers.from.of(tracer));
      ask(j_, tracers.to.of(tracer));
    }
  }

 private:
  template <class... Fields>
  KOKKOS_FORCEINLINE_FUNCTION void ask(int j, const Fields*... fields) const {
    if constexpr (device_is_host) {
      if (columns_ > longest_batch_to_prefetch) return;
      constexpr int values_in_line = 64 / sizeof(Real);
      const Offset first = stage_.layout.at(clamped(j, 0, stage_.layout.rows), first_column_);
      for (int i = 0; i < columns_; i += values_in_line) (__builtin_prefetch(fields + first + i), ...);
    }
  }

  const Stage<Real>& stage_;
  int j_, first_column_, columns_;
};

}  // namespace freshet::detail
