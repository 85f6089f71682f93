// The level of every block of the whole grid. All ranks hold the same map, so the decomposition does not show.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "freshet/grid/subdomain.hpp"
#include "step/blocks.hpp"

namespace freshet::detail {

/// A block of level n takes 2^n of the shortest steps at once.
using Level = std::uint8_t;
inline constexpr Level top_level = 5;
/// Neither the block nor the cells beside it have water or rain.
inline constexpr Level dry_level = top_level + 1;
inline constexpr Level sleeping_level = top_level + 2;

class LevelMap {
 public:
  LevelMap(const Box& grid, Periodicity periodicity)
      : blocks_{0, 0, divide_rounding_up(grid.rows, Blocks::side), divide_rounding_up(grid.columns, Blocks::side)},
        periodicity_(periodicity) {}

  [[nodiscard]] bool is_empty() const { return levels_.empty(); }
  [[nodiscard]] Level at(CellIndex block) const { return levels_[blocks_.offset_of(block)]; }
  /// Of the block beyond that side, if there is one.
  [[nodiscard]] std::optional<Level> beside(CellIndex block, Side side) const;

  /// Collective. Each rank gives the highest levels that its cells of these blocks allow, or `dry_level`. Afterwards a
  /// block has a level up to `top_level`, or sleeps.
  void choose(const World& world, const Box& own_blocks, const std::vector<Level>& allowed);

 private:
  [[nodiscard]] std::optional<Level> at(CellIndex block, int up, int right) const;
  [[nodiscard]] Level lowest_beside(CellIndex block) const;
  [[nodiscard]] bool is_among_dry_blocks(CellIndex block) const;
  void replace_dry_levels(const auto& replacement);
  void smooth_row(Index j);

  Box blocks_;
  Periodicity periodicity_;
  std::vector<Level> levels_;
};

}  // namespace freshet::detail
