// A bit for each cell that is inactive, has an inactive neighbour or lies at a weir. The step's fluxes mean nothing
// there.
#pragma once

#include <cstdint>

#include "freshet/grid/layout.hpp"
#include "freshet/numerics/water.hpp"
#include "freshet/runtime/array.hpp"
#include "freshet/runtime/team.hpp"
#include "structures/crests.hpp"

namespace freshet::detail {

struct OuterCells {
  using Word = std::uint32_t;
  static constexpr int bits = 32;

  View1D<const Word> words;
  int across = 0;

  /// body(n) for each of them in the batch. There are few, so this is no SIMD loop.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int j, Batch batch, const Body& body) const {
    const Word* row = &words(Offset{j} * across);
    const auto first = static_cast<unsigned>(batch.first);
    if constexpr (device_is_host) {
      const auto count = static_cast<unsigned>(batch.count);
      for (unsigned word = first / bits; word * bits < first + count; ++word) {
        for (Word left = row[word]; left != 0; left &= left - 1) {
          const unsigned n = word * bits + __builtin_ctz(left) - first;
          if (n < count) body(static_cast<int>(n));
        }
      }
    } else if ((row[first / bits] >> first % bits & 1) != 0) {
      body(0);
    }
  }
};

/// The bed's halo must be filled.
template <class Real>
OuterCells find_outer_cells(const Layout& layout, const View1D<Real>& beds, const Crests& crests) {
  constexpr int bits = OuterCells::bits;
  const auto across = static_cast<int>(divide_rounding_up(layout.columns, bits));
  const View1D<OuterCells::Word> words("freshet::solver::outer_cells", Index{layout.rows} * across);
  Kokkos::parallel_for(
      "freshet::solver::outer_cells", FlatRange(0, static_cast<Index>(words.size())), KOKKOS_LAMBDA(Index n) {
        const int j = static_cast<int>(n / across), first = static_cast<int>(n % across) * bits;
        for (int i = first; i < smaller(first + bits, layout.columns); ++i) {
          const Real* bed = &beds(layout.at(j, i));
          if (is_wall(bed[-1] + bed[1] + bed[-layout.pitch] + bed[layout.pitch] + bed[0]))
            words(n) |= 1U << (i - first);
        }
      });
  Kokkos::parallel_for(
      "freshet::solver::outer_cells", FlatRange(0, 2 * static_cast<Index>(crests.faces.size())),
      KOKKOS_LAMBDA(Index n) {
        const Index from_corner = crests.cell_beside(static_cast<int>(n / 2), n % 2 == 1) - layout.at(-1, -1);
        const Index j = from_corner / layout.pitch - 1, i = from_corner % layout.pitch - 1;
        if (j >= 0 && j < layout.rows && i >= 0 && i < layout.columns)
          Kokkos::atomic_fetch_or(&words(j * across + i / bits), 1U << i % bits);
      });
  return {words, across};
}

}  // namespace freshet::detail
