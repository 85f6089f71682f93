// Which blocks of a rank's cells the step has to compute. The others are asleep: dry, and out of the water's reach.
#pragma once

#include <cstdint>

#include "freshet/runtime/team.hpp"

namespace freshet::detail {

enum class BlockState : std::uint8_t {
  asleep,
  watchful,  ///< dry, but water may come from a boundary, a source or another rank
  wet,       ///< or near water, or in the rain
};

/// Square blocks over a rank's cells.
struct BlockGrid {
  static constexpr int side = 16;

  int across = 0;
  int up = 0;
  int row_shift = 0, column_shift = 0;  ///< the first cell's place in its block

  /// The faces beyond the last cells belong to the last blocks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int block_of(int j, int i) const {
    return smaller((j + row_shift) / side, up - 1) * across + smaller((i + column_shift) / side, across - 1);
  }
  /// Where the next block starts, or `end` if that comes first.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int next_row(int j, int end) const { return next(j, row_shift, end); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int next_column(int i, int end) const { return next(i, column_shift, end); }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int next(int index, int shift, int end) {
    return smaller(((index + shift) | (side - 1)) + 1 - shift, end);
  }
};

/// For a kernel whose tiles are made of blocks.
inline Workload workload_of(const BlockGrid& blocks) {
  Workload workload{blocks.across, blocks.up};
  if constexpr (!device_is_host) workload.tile = {4, 1};
  return workload;
}

struct Blocks : BlockGrid {
  View1D<BlockState> states;
  unsigned awake_states = ~1U;  ///< a bit for each

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_awake(int j, int i) const {
    return (awake_states >> static_cast<int>(states(block_of(j, i))) & 1) != 0;
  }

  /// body(part) for the rectangles that make up the awake cells of a tile. They are as large as the blocks allow, so a
  /// flooded tile is one part.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_part(const Tile& tile, const Body& body) const {
    const int end_row = tile.first_row + tile.rows;
    const int end_column = tile.first_column + tile.columns;
    for (int j = tile.first_row, top = j; j < end_row; j = top) {
      top = next_row(j, end_row);
      while (top < end_row && are_alike(j, top, tile.first_column, end_column)) top = next_row(top, end_row);
      for (int i = tile.first_column, right = i; i < end_column; i = right) {
        const bool awake = is_awake(j, i);
        right = next_column(i, end_column);
        while (right < end_column && is_awake(j, right) == awake) right = next_column(right, end_column);
        if (awake) body(Tile{j, i, top - j, right - i});
      }
    }
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool are_alike(int row, int other_row, int first, int end) const {
    int i = first;
    while (i < end && is_awake(row, i) == is_awake(other_row, i)) i = next_column(i, end);
    return i == end;
  }
};

}  // namespace freshet::detail
