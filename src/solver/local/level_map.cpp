#include "level_map.hpp"

#include <algorithm>

#include "freshet/base/series.hpp"

namespace freshet::detail {
namespace {

// Costs for each of the shortest steps, beside that of a block of level 0, as measured on a CPU. A seam across the rows
// cuts them short, and its cells are scattered in memory.
constexpr double across_rows = 0.8, along_rows = 0.2;

double cost_of_block(Level level) {
  constexpr double with_holding = 1.15;
  return level == 0 ? 1 : with_holding / (1 << level);
}

double cost_of_seam(Level one, Level other, double cost) {
  return one == other ? 0 : cost / (1 << std::min(one, other));
}

}  // namespace

std::optional<Level> LevelMap::at(CellIndex block, int up, int right) const {
  CellIndex other{block.j + up, block.i + right};
  if (periodicity_.y) other.j = (other.j + blocks_.rows) % blocks_.rows;
  if (periodicity_.x) other.i = (other.i + blocks_.columns) % blocks_.columns;
  return blocks_.contains(other) ? std::optional(at(other)) : std::nullopt;
}

std::optional<Level> LevelMap::beside(CellIndex block, Side side) const {
  return at(block, int{side == north} - int{side == south}, int{side == east} - int{side == west});
}

Level LevelMap::lowest_beside(CellIndex block) const {
  Level lowest = dry_level;
  for (const Side side : all_sides) lowest = std::min(lowest, beside(block, side).value_or(dry_level));
  return lowest;
}

bool LevelMap::is_among_dry_blocks(CellIndex block) const {
  for (int n = 0; n < 9; ++n) {
    if (at(block, n / 3 - 1, n % 3 - 1).value_or(dry_level) != dry_level) return false;
  }
  return true;
}

void LevelMap::replace_dry_levels(const auto& replacement) {
  std::vector<Level> next = levels_;
  for (Index n = 0; n < blocks_.cells(); ++n) {
    if (next[n] == dry_level) next[n] = replacement(blocks_.cell_at(n));
  }
  levels_ = std::move(next);
}

/// The cheapest levels for a row that are no higher than it has, found by dynamic programming from west to east.
void LevelMap::smooth_row(Index j) {
  using PerLevel = std::array<double, top_level + 1>;
  std::vector<PerLevel> least(blocks_.columns);  // of the row so far, if this block has that level
  const auto best_before = [&](Index i, Level level) {
    std::pair<double, Level> best{never, 0};
    for (Level before = 0; before <= top_level; ++before)
      best = std::min(best, {least[i - 1][before] + cost_of_seam(level, before, across_rows), before});
    return best;
  };
  for (Index i = 0; i < blocks_.columns; ++i) {
    least[i].fill(never);
    for (Level level = 0; level <= std::min(at({j, i}), top_level); ++level) {
      least[i][level] = cost_of_block(level) + (i > 0 ? best_before(i, level).first : 0);
      for (const Side side : {south, north})
        least[i][level] += cost_of_seam(level, std::min(beside({j, i}, side).value_or(level), top_level), along_rows);
    }
  }
  auto level = static_cast<Level>(std::ranges::min_element(least.back()) - least.back().begin());
  for (Index i = blocks_.columns - 1; i >= 0; --i) {
    if (Level& chosen = levels_[blocks_.offset_of({j, i})]; chosen != dry_level || level < top_level) chosen = level;
    if (i > 0) level = best_before(i, level).second;
  }
}

void LevelMap::choose(const World& world, const Box& own_blocks, const std::vector<Level>& allowed) {
  levels_.assign(blocks_.cells(), dry_level);
  for (Index n = 0; n < own_blocks.cells(); ++n) levels_[blocks_.offset_of(own_blocks.cell_at(n))] = allowed[n];
  world.min(levels_);
  // A front may enter these without ending the round.
  replace_dry_levels([&](CellIndex block) { return lowest_beside(block); });
  for (Index j = 0; j < blocks_.rows; ++j) smooth_row(j);
  // The next ones step only at the round's end, so no water gets past them.
  replace_dry_levels([&](CellIndex block) { return is_among_dry_blocks(block) ? sleeping_level : top_level; });
}

}  // namespace freshet::detail
