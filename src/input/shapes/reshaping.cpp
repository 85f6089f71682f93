#include "reshaping.hpp"

#include <cmath>

namespace freshet::detail {
namespace {

/// Marks the cells whose centres lie inside.
void mark_area(const Polygon& area, const Grid& grid, const Box& band, std::vector<bool>& marks) {
  for (Index j = band.first_row; j < band.end_row(); ++j) {
    const double y = grid.centre({j, 0}).y;
    for (const auto& [from, to] : area.spans_at(y)) {
      const Box near = cells_near({{from, y}, {to, y}}, 0, grid, band);
      for (Index i = near.first_column; i < near.end_column(); ++i) {
        if (const double x = grid.centre({j, i}).x; from <= x && x <= to) marks[band.offset_of({j, i})] = true;
      }
    }
  }
}

/// Marks the cells that it touches, which leave no diagonal gap, and those whose centres lie within its width.
void mark_segment(Point first, Point last, double width, const Grid& grid, const Box& band, std::vector<bool>& marks) {
  const auto in_cells = [&](Point at) {
    return Point{(at.x - grid.origin.x) / grid.cell_size, (at.y - grid.origin.y) / grid.cell_size};
  };
  const Point a = in_cells(first), b = in_cells(last), along{b.x - a.x, b.y - a.y};
  const double square = along.x * along.x + along.y * along.y, reach = width / 2 / grid.cell_size;
  const auto spans = [](Index cell, double one, double other) {
    return std::floor(std::min(one, other)) <= cell && cell <= std::floor(std::max(one, other));
  };
  const Box near = cells_near({first, last}, width / 2, grid, band);
  for (Index n = 0; n < near.cells(); ++n) {
    const CellIndex cell = near.cell_at(n);
    const Point offset{static_cast<double>(cell.i) + 0.5 - a.x, static_cast<double>(cell.j) + 0.5 - a.y};
    // A little over a half, so that rounding drops no cell whose corner it meets.
    const bool touches =
        spans(cell.i, a.x, b.x) && spans(cell.j, a.y, b.y) &&
        std::abs(offset.x * along.y - offset.y * along.x) <= 0.500001 * (std::abs(along.x) + std::abs(along.y));
    const double share = square > 0 ? std::clamp((offset.x * along.x + offset.y * along.y) / square, 0.0, 1.0) : 0;
    const Point away{offset.x - share * along.x, offset.y - share * along.y};
    if (touches || away.x * away.x + away.y * away.y <= reach * reach) marks[band.offset_of(cell)] = true;
  }
}

}  // namespace

Reshaping::Reshaping(const Case& flood) : flood_(flood), mask_(flood.mask) {
  for (const Edit& edit : flood.edits) areas_.emplace_back(edit.area);
}

void Reshaping::apply(const Box& band, std::span<double> bed) const {
  for (std::size_t number = 0; number < areas_.size(); ++number) {
    const Edit& edit = flood_.edits[number];
    std::vector<bool> marks(bed.size());
    mark_area(areas_[number], flood_.grid, band, marks);
    edit.line.for_each_segment([&](Point a, Point b) { mark_segment(a, b, edit.width, flood_.grid, band, marks); });
    for (std::size_t n = 0; n < bed.size(); ++n) {
      if (marks[n] && !std::isnan(bed[n])) bed[n] = edit.level.value_or(bed[n] + edit.raise);
    }
  }
  if (flood_.mask.empty()) return;
  std::vector<bool> is_inside(bed.size());
  mark_area(mask_, flood_.grid, band, is_inside);
  for (std::size_t n = 0; n < bed.size(); ++n) {
    if (!is_inside[n]) bed[n] = std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace freshet::detail
