// The small kernels that local steps run over blocks.
#pragma once

#include "freshet/numerics/time_step.hpp"
#include "step/prefetch.hpp"

namespace freshet::detail {

/// The fastest wave in each block and in the cells beside it. It is 0 only if they have neither water nor rain. The
/// tiles are made of blocks.
template <class Real>
struct FindBlockWaves {
  Stage<Real> stage;
  View1D<Real> waves;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const BlockGrid& grid = stage.blocks;
    for (int row = tile.first_row; row < tile.first_row + tile.rows; ++row) {
      for (int column = tile.first_column; column < tile.first_column + tile.columns; ++column) {
        const int j = larger(row * Blocks::side - grid.row_shift, 0);
        const int i = larger(column * Blocks::side - grid.column_shift, 0);
        const Tile cells{j, i, grid.next_row(j, stage.layout.rows) - j, grid.next_column(i, stage.layout.columns) - i};
        const Real fastest = stage.blocks.is_awake(j, i) ? fastest_around(team, cells) : 0;
        team.once([&] { waves(grid.block_of(j, i)) = fastest; });
      }
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Real fastest_around(const Team& team, const Tile& cells) const {
    const auto [j, i, rows, columns] = cells;
    const Offset pitch = stage.layout.pitch;
    const Real in_rows = team.max_over_batches<Real>({j - 1, i, rows + 2, columns}, [&](int row, Batch batch) {
      const Offset first = stage.layout.at(row, batch.first);
      const NextRow<Real> two_blocks_on(stage, row - 1, batch.first + 2 * Blocks::side, batch.count);
      two_blocks_on.prefetch_old_water(0);
      two_blocks_on.prefetch_bed(0);
      const int own_row = clamped(row, cells.first_row, cells.first_row + cells.rows - 1);
      const Real *rate = stage.rain.from(own_row, batch.first),
                 *bed = &stage.bed(stage.layout.at(own_row, batch.first));
      // A wall's NaN takes the rain away, so that the land outside a mask sleeps.
      return batch.max<Real>([&](int n) FRESHET_INLINE { return wave(first + n, fma(bed[n], Real(0), rate[n])); });
    });
    const Real in_columns = team.max_over_batches<Real>({0, j, 2, rows}, [&](int is_east, Batch batch) {
      const Offset first = stage.layout.at(batch.first, cells.first_column - 1 + is_east * (cells.columns + 1));
      return batch.max<Real>([&](int n) FRESHET_INLINE { return wave(first + n * pitch, 0); });
    });
    return larger(in_rows, in_columns);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real wave(Offset k, Real rain) const {
    constexpr Real barely = roughly<Real>(1e-20);
    return larger(stage.from.h(k) + rain > 0 ? barely : Real(0), wave_speed(stage.from.at(k)));
  }
};

/// The two copies of the state swap at every step. Blocks that sit one out must have the same values in both.
template <class Real>
struct HoldBlocks {
  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const SoilInfiltration<Real>& soil = stage.source_terms;
    stage.blocks.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE {
      team.for_each_batch(part, [&](int j, Batch batch) FRESHET_INLINE {
        const Offset k = stage.layout.at(j, batch.first);
        batch.each([&](int n) FRESHET_INLINE { stage.to.set(k + n, stage.from.at(k + n)); });
        if (soil.is_on)
          batch.each([&](int n) FRESHET_INLINE { soil.infiltrated(k + n) = soil.infiltrated_before(k + n); });
      });
    });
  }
};

/// Starts a level's step, from where its clock stands to the end of the latest step of level 0.
template <class Real>
struct CatchUp {
  Stage<Real> stage;
  View1D<const Clock<Real>> leader;
  double cell_size;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& /*only*/) const {
    team.once([&] {
      Clock<Real>& clock = stage.clock(0);
      const double end = leader(0).time;
      clock.is_running = leader(0).is_running;
      if (!clock.is_running) return;
      stage.source_terms.begin_step(clock.time, end);
      clock.step = step_size_of<Real>(end - clock.time, end, cell_size);
      clock.time = end;
      clock.fastest_wave = 0;
    });
  }
};

}  // namespace freshet::detail
