#include "freshet/grid/decomposition.hpp"

#include <fmt/format.h>

#include "freshet/base/error.hpp"

namespace freshet {
namespace {

bool fits(RankGrid ranks, const Box& whole) { return ranks.columns <= whole.columns && ranks.rows <= whole.rows; }

/// Of equals, the one with the longest rows, which are contiguous in memory and in files.
std::optional<RankGrid> with_shortest_cuts(const Box& whole, int count) {
  const auto cuts = [&](RankGrid ranks) { return (ranks.columns - 1) * whole.rows + (ranks.rows - 1) * whole.columns; };
  std::optional<RankGrid> best;
  for (int columns = 1; columns <= count; ++columns) {
    const RankGrid ranks{columns, count / columns};
    if (count % columns == 0 && fits(ranks, whole) && (!best || cuts(ranks) < cuts(*best))) best = ranks;
  }
  return best;
}

RankGrid choose_rank_grid(const Box& whole, const Parallel& parallel, int count) {
  const std::string cells = fmt::format("a grid of {} x {} cells", whole.columns, whole.rows);
  if (!parallel.ranks) {
    if (const auto best = with_shortest_cuts(whole, count)) return *best;
    int fewer = count - 1;
    while (!with_shortest_cuts(whole, fewer)) --fewer;
    throw InputError(parallel.place, fmt::format("{} cannot be cut into rectangles for {} ranks", cells, count),
                     fmt::format("Use fewer ranks, such as {}.", fewer));
  }
  const auto [columns, rows] = *parallel.ranks;
  if (Index{columns} * rows != count) {
    throw InputError(
        parallel.place,
        fmt::format("[{}, {}] needs {} ranks, but {} were started", columns, rows, Index{columns} * rows, count),
        "Start that many, or set it to auto.");
  }
  if (!fits(*parallel.ranks, whole)) {
    throw InputError(parallel.place, fmt::format("{} cannot be cut into {} x {} ranks", cells, columns, rows),
                     "Leave every rank a cell, or set it to auto.");
  }
  return *parallel.ranks;
}

}  // namespace

Decomposition::Decomposition(const Grid& grid, Periodicity periodic, const Parallel& parallel, int ranks)
    : whole_(grid.box()), periodic_(periodic), ranks_(choose_rank_grid(whole_, parallel, ranks)) {}

Box Decomposition::box_of(int rank) const {
  const auto first_row = [&](Index part) { return whole_.rows * part / ranks_.rows; };
  const auto first_column = [&](Index part) { return whole_.columns * part / ranks_.columns; };
  const int j = rank / ranks_.columns;
  const int i = rank % ranks_.columns;
  return {first_row(j), first_column(i), first_row(j + 1) - first_row(j), first_column(i + 1) - first_column(i)};
}

std::optional<int> Decomposition::neighbour(int rank, Side side) const {
  const Box all{0, 0, ranks_.rows, ranks_.columns};
  CellIndex next = next_to(all.cell_at(rank), side);
  if (periodic_.x) next.i = (next.i + all.columns) % all.columns;
  if (periodic_.y) next.j = (next.j + all.rows) % all.rows;
  if (!all.contains(next)) return std::nullopt;
  return static_cast<int>(all.offset_of(next));
}

}  // namespace freshet
