// Product, triangular solve and Cholesky factorisation of small interleaved matrices, a pack of them at a time.
//
// Each works on several elements at once, so that no sum waits for the one before. Where those reach past the edge,
// the spare ones repeat the last row or column, which is cheaper than a loop for the remainder.
#pragma once

#include "batched_layout.hpp"

namespace freshet::suite::batched {

inline constexpr int block = 4;

template <class Real>
class Matrices {
 public:
  KOKKOS_FUNCTION Matrices(const View1D<Real>& array, Place place)
      : values_(array.data() + place.start), order_(place.order) {}

  KOKKOS_FORCEINLINE_FUNCTION Pack<Real> operator()(int i, int j) const { return load(at(i, j)); }
  KOKKOS_FORCEINLINE_FUNCTION void set(int i, int j, const Pack<Real>& value) const { store(at(i, j), value); }

  /// The routines jump about within a pack, which a CPU cannot foresee, so they fetch the next one as they go.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_next(int i, int j) const { prefetch(at(order_ + i, j)); }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real* at(Index i, Index j) const {
    return values_ + (i * order_ + j) * interleave<Real>;
  }

  Real* values_;
  Index order_;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void gemm(int n, Matrices<Real> a, Matrices<Real> b, Matrices<Real> c) {
  constexpr int rows = device_is_host && simd_registers < 32 ? block / 2 : block;  // the sums must leave some free
  int fetched = device_is_host ? 0 : n * n;
  const auto fetch_line = [&]() FRESHET_INLINE {
    a.prefetch_next(0, fetched), b.prefetch_next(0, fetched), c.prefetch_next(0, fetched);
    return 64 / simd_bytes;
  };
  for (int first_row = 0; first_row < n; first_row += rows) {
    for (int first_column = 0; first_column < n; first_column += block) {
      Pack<Real> sums[rows * block] = {};
      const auto each_sum = [&](const auto& body) FRESHET_INLINE {
        unrolled<rows * block>([&](int s) FRESHET_INLINE {
          body(smaller(first_row + s / block, n - 1), smaller(first_column + s % block, n - 1), sums[s]);
        });
      };
      // The next matrices arrive a line at a time among the sums, so that memory and arithmetic overlap.
      const int fetch_until = smaller(fetched + rows * block, n * n);
      for (int k = 0; k < n; ++k) {
        if (fetched < fetch_until) fetched += fetch_line();
        each_sum([&](int i, int j, Pack<Real>& sum) FRESHET_INLINE { sum = multiply_add(a(i, k), b(k, j), sum); });
      }
      while (fetched < fetch_until) fetched += fetch_line();
      each_sum([&](int i, int j, const Pack<Real>& sum) FRESHET_INLINE { c.set(i, j, sum); });
    }
  }
}

/// Forward substitution, in place.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void trsm(int n, Matrices<Real> lower, Matrices<Real> x) {
  for (int i = 0; i < n; ++i) {
    const Pack<Real> inverse = 1 / lower(i, i);
    for (int k = 0; k <= i; ++k) lower.prefetch_next(i, k);
    for (int first = 0; first < n; first += block) {
      Pack<Real> sums[block];
      const auto each_sum = [&](const auto& body) FRESHET_INLINE {
        unrolled<block>([&](int s) FRESHET_INLINE { body(smaller(first + s, n - 1), sums[s]); });
      };
      each_sum([&](int j, Pack<Real>& sum) FRESHET_INLINE { sum = x(i, j), x.prefetch_next(i, j); });
      for (int k = 0; k < i; ++k) {
        each_sum([&](int j, Pack<Real>& sum) FRESHET_INLINE { sum = multiply_add(-lower(i, k), x(k, j), sum); });
      }
      each_sum([&](int j, const Pack<Real>& sum) FRESHET_INLINE { x.set(i, j, sum * inverse); });
    }
  }
}

/// Column by column, in place. The upper triangle is neither read nor written.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void cholesky(int n, Matrices<Real> a) {
  for (int j = 0; j < n; ++j) {
    Pack<Real> square = a(j, j);
    for (int k = 0; k < j; ++k) square = multiply_add(-a(j, k), a(j, k), square);
    const Pack<Real> root = square_root<Real>(square);
    const Pack<Real> inverse = 1 / root;
    a.set(j, j, root), a.prefetch_next(j, j);
    for (int first = j + 1; first < n; first += block) {
      Pack<Real> sums[block];
      const auto each_sum = [&](const auto& body) FRESHET_INLINE {
        unrolled<block>([&](int s) FRESHET_INLINE { body(smaller(first + s, n - 1), sums[s]); });
      };
      each_sum([&](int i, Pack<Real>& sum) FRESHET_INLINE { sum = a(i, j), a.prefetch_next(i, j); });
      for (int k = 0; k < j; ++k) {
        each_sum([&](int i, Pack<Real>& sum) FRESHET_INLINE { sum = multiply_add(-a(j, k), a(i, k), sum); });
      }
      each_sum([&](int i, const Pack<Real>& sum) FRESHET_INLINE { a.set(i, j, sum * inverse); });
    }
  }
}

}  // namespace freshet::suite::batched
