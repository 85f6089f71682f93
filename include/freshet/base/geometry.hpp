// Grids of square cells. Column i runs east, row j runs north, and ranges are half-open.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace freshet {

using Index = std::int64_t;

constexpr Index divide_rounding_up(Index amount, Index unit) { return (amount + unit - 1) / unit; }
constexpr Index round_up(Index amount, Index unit) { return divide_rounding_up(amount, unit) * unit; }

/// The size of the fewest equal parts of `length` that are no longer than `longest`.
template <class Integer>
constexpr Integer even_part(Integer length, Integer longest) {
  return length == 0 ? 1 : static_cast<Integer>(divide_rounding_up(length, divide_rounding_up(length, longest)));
}

/// Map coordinates, in metres.
struct Point {
  double x = 0;
  double y = 0;
};

struct CellIndex {
  Index j = 0;
  Index i = 0;

  bool operator==(const CellIndex&) const = default;
};

struct Periodicity {
  bool x = false;
  bool y = false;
};

/// A rectangle of cells. Values that belong to one are stored row by row, from the south-west.
struct Box {
  Index first_row = 0;
  Index first_column = 0;
  Index rows = 0;
  Index columns = 0;

  [[nodiscard]] Index cells() const { return rows * columns; }
  [[nodiscard]] Index end_row() const { return first_row + rows; }
  [[nodiscard]] Index end_column() const { return first_column + columns; }
  [[nodiscard]] bool contains(CellIndex cell) const {
    return cell.j >= first_row && cell.j < end_row() && cell.i >= first_column && cell.i < end_column();
  }
  [[nodiscard]] Index offset_of(CellIndex cell) const { return (cell.j - first_row) * columns + cell.i - first_column; }
  [[nodiscard]] CellIndex cell_at(Index offset) const {
    return {first_row + offset / columns, first_column + offset % columns};
  }
  /// Brings a cell that lies beyond a periodic side back in from the other.
  [[nodiscard]] CellIndex wrapped(CellIndex cell, Periodicity periodic) const;
  /// The cells that both have. There may be none.
  [[nodiscard]] Box overlap(const Box& other) const;

  bool operator==(const Box&) const = default;
};

/// Unscoped, because sides index arrays.
enum Side { west, east, south, north };
inline constexpr std::array<Side, 4> all_sides{west, east, south, north};
inline constexpr std::array<const char*, 4> side_names{"west", "east", "south", "north"};

constexpr Side opposite(Side side) { return static_cast<Side>(side ^ 1); }

/// Whether the side lies in the direction of x from the middle.
constexpr bool is_along_x(Side side) { return side == west || side == east; }

constexpr CellIndex next_to(CellIndex cell, Side side, Index distance = 1) {
  const Index shift = side == east || side == north ? distance : -distance;
  return is_along_x(side) ? CellIndex{cell.j, cell.i + shift} : CellIndex{cell.j + shift, cell.i};
}

struct Grid {
  /// Keeps an index along one axis within an int, and the number of cells within 63 bits.
  static constexpr Index most_cells_per_side = 1'000'000'000;

  Index rows = 0;
  Index columns = 0;
  double cell_size = 0;
  Point origin;         ///< the south-west corner
  std::string crs_wkt;  ///< empty if unknown

  [[nodiscard]] Box box() const { return {0, 0, rows, columns}; }
  [[nodiscard]] double width() const { return static_cast<double>(columns) * cell_size; }
  [[nodiscard]] double height() const { return static_cast<double>(rows) * cell_size; }
  [[nodiscard]] double cell_area() const { return cell_size * cell_size; }
  [[nodiscard]] Point centre(CellIndex cell) const;
  /// The x of each column's centre, and the y of each row's.
  [[nodiscard]] std::vector<double> column_centres() const;
  [[nodiscard]] std::vector<double> row_centres() const;
  /// The cell that holds the point. The outline of the grid counts as inside.
  [[nodiscard]] std::optional<CellIndex> locate(Point point) const;
  /// Whether the cells coincide, up to the rounding found in raster headers.
  [[nodiscard]] bool matches(const Grid& other) const;
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::string describe(CellIndex cell) const;
};

}  // namespace freshet
