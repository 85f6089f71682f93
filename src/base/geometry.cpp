#include "freshet/base/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace freshet {

CellIndex Box::wrapped(CellIndex cell, Periodicity periodic) const {
  if (periodic.x) cell.i = first_column + ((cell.i - first_column) % columns + columns) % columns;
  if (periodic.y) cell.j = first_row + ((cell.j - first_row) % rows + rows) % rows;
  return cell;
}

Box Box::overlap(const Box& other) const {
  const Index row = std::max(first_row, other.first_row);
  const Index column = std::max(first_column, other.first_column);
  return {row, column, std::max<Index>(std::min(end_row(), other.end_row()) - row, 0),
          std::max<Index>(std::min(end_column(), other.end_column()) - column, 0)};
}

Point Grid::centre(CellIndex cell) const {
  return {origin.x + (static_cast<double>(cell.i) + 0.5) * cell_size,
          origin.y + (static_cast<double>(cell.j) + 0.5) * cell_size};
}

std::vector<double> Grid::column_centres() const {
  std::vector<double> xs(columns);
  for (Index i = 0; i < columns; ++i) xs[i] = centre({0, i}).x;
  return xs;
}

std::vector<double> Grid::row_centres() const {
  std::vector<double> ys(rows);
  for (Index j = 0; j < rows; ++j) ys[j] = centre({j, 0}).y;
  return ys;
}

std::optional<CellIndex> Grid::locate(Point point) const {
  const double slack = 1e-6 * cell_size;
  const double x = point.x - origin.x;
  const double y = point.y - origin.y;
  if (x < -slack || x > width() + slack || y < -slack || y > height() + slack) return std::nullopt;
  return CellIndex{std::min(static_cast<Index>(y / cell_size), rows - 1),
                   std::min(static_cast<Index>(x / cell_size), columns - 1)};
}

bool Grid::matches(const Grid& other) const {
  const auto near = [&](double a, double b) { return std::abs(a - b) <= 0.01 * cell_size; };
  return rows == other.rows && columns == other.columns && near(origin.x, other.origin.x) &&
         near(origin.y, other.origin.y) && near(width(), other.width()) && near(height(), other.height());
}

std::string Grid::describe() const {
  return fmt::format("{} x {} cells of {:.10g} m, x {:.10g} to {:.10g}, y {:.10g} to {:.10g}", columns, rows, cell_size,
                     origin.x, origin.x + width(), origin.y, origin.y + height());
}

std::string Grid::describe(CellIndex cell) const {
  const Point point = centre(cell);
  return fmt::format("cell (column {}, row {}) at x = {:.10g}, y = {:.10g}", cell.i, cell.j, point.x, point.y);
}

}  // namespace freshet
