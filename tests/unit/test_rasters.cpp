#include <algorithm>
#include <functional>
#include <numeric>
#include <sstream>

#include "freshet/input/bands.hpp"
#include "freshet/input/raster.hpp"
#include "input_files.hpp"

using namespace freshet;

namespace {

using Numbers = std::vector<double>;
const Box basin_cells{0, 0, 8, 12};

/// With the lines broken anywhere, and 0 for no-data.
std::string ascii_grid(const Grid& grid, const std::function<double(Point)>& value_at, Dice& dice) {
  std::ostringstream text;
  text.precision(17);
  text << "NCOLS " << grid.columns << "\r\nnrows\t" << grid.rows << "\nxllcorner " << grid.origin.x << "\nyllcorner "
       << grid.origin.y << "\ncellsize " << grid.cell_size << "\nNODATA_value 0\n";
  for (Index j = grid.rows - 1; j >= 0; --j) {
    for (Index i = 0; i < grid.columns; ++i) text << value_at(grid.centre({j, i})) << " \t\n"[dice.whole(0, 2)];
  }
  return text.str();
}

Box window_in(const Box& whole, Dice& dice) {
  const auto below = [&](Index end) { return Index{dice.whole(0, static_cast<int>(end) - 1)}; };
  const CellIndex first{below(whole.rows), below(whole.columns)};
  return {first.j, first.i, 1 + below(whole.rows - first.j), 1 + below(whole.columns - first.i)};
}

/// It reaches a pixel or more beyond the basin on every side.
Grid grid_around_basin(Dice& dice) {
  const double size = dice.between(0.2, 4);
  const auto count = static_cast<Index>(12 / size) + 5;
  return {count, count, size, {-size * dice.between(1, 2), -size * dice.between(1, 2)}, ""};
}

Case with_depth(const InputFiles& files, const std::string& grid_text, const std::string& method) {
  files.write("field.asc", grid_text);
  return files.basin({"initial.depth={raster: field.asc, resample: " + method + "}"});
}

Numbers depths(const Case& flood, const Box& window = basin_cells) {
  Numbers values;
  read_bands(flood, window, [&](const Band& band) { values = band.depth; });
  return values;
}

double plane(Point point) { return 100 + 2 * point.x - 3 * point.y; }

}  // namespace

TEST_CASE("any windows of an ASCII grid, in any order, hold its values") {
  const InputFiles files;
  Dice dice;
  for (int trial = 0; trial < 50; ++trial) {
    const Grid grid = grid_around_basin(dice);
    const auto raster = open_raster(files.write("bed.asc", ascii_grid(grid, plane, dice)));
    for (int reads = 0; reads < 4; ++reads) {
      const Box window = window_in(grid.box(), dice);
      Numbers values(window.cells());
      raster->read(window, values);
      Numbers expected;
      for (Index n = 0; n < window.cells(); ++n) expected.push_back(plane(grid.centre(window.cell_at(n))));
      CHECK(values == expected);
    }
  }
}

TEST_CASE("resampling gives the same bits in any window, and never leaves the range of the data") {
  const InputFiles files;
  Dice dice;
  for (int trial = 0; trial < 90; ++trial) {
    Grid grid = grid_around_basin(dice);
    grid.origin.x += dice.between(0, 9);
    const double least = dice.coin() ? 0.7 : 0.1;
    const auto gaps_and_noise = [&](Point /*point*/) { return dice.coin() ? 0 : dice.coin() ? least : 0.7; };
    const Case flood = with_depth(files, ascii_grid(grid, gaps_and_noise, dice), resampling_names.at(trial % 3));
    const Numbers whole = depths(flood);
    CHECK(std::all_of(whole.begin(), whole.end(),
                      [&](double depth) { return depth == 0 || (depth >= least && depth <= 0.7); }));
    const Box window = window_in(basin_cells, dice);
    Numbers expected;
    for (Index n = 0; n < window.cells(); ++n) expected.push_back(whole[basin_cells.offset_of(window.cell_at(n))]);
    CHECK(depths(flood, window) == expected);
  }
}

TEST_CASE("nearest takes the pixel under the centre, and bilinear keeps a plane") {
  const InputFiles files;
  Dice dice;
  for (int trial = 0; trial < 20; ++trial) {
    const Grid grid = grid_around_basin(dice);
    const Case flood = with_depth(files, ascii_grid(grid, plane, dice), "nearest");
    const Numbers nearest = depths(flood);
    const Numbers bilinear = depths(with_depth(files, ascii_grid(grid, plane, dice), "bilinear"));
    for (Index n = 0; n < basin_cells.cells(); ++n) {
      const Point centre = flood.grid.centre(basin_cells.cell_at(n));
      CHECK(nearest[n] == plane(grid.centre(*grid.locate(centre))));
      CHECK(bilinear[n] == about(plane(centre)));
    }
  }
}

TEST_CASE("the average keeps the volume") {
  const InputFiles files;
  Dice dice;
  for (Index pairs = 1; pairs < 20; ++pairs) {
    const Grid grid{2 * pairs, 3 * pairs, 4.0 / static_cast<double>(pairs), {0, 0}, ""};
    double volume = 0;
    const auto noise = [&](Point /*point*/) {
      const double depth = dice.between(1, 2);
      volume += depth * grid.cell_area();
      return depth;
    };
    const Numbers values = depths(with_depth(files, ascii_grid(grid, noise, dice), "average"));
    CHECK(std::accumulate(values.begin(), values.end(), 0.0) == about(volume));
  }
}

TEST_CASE("what cannot be resampled is refused, and a part that is not covered has no data") {
  const InputFiles files;
  Dice dice;
  const Case half = with_depth(files, ascii_grid({4, 3, 2, {0, 0}, ""}, plane, dice), "bilinear");
  CHECK(half.warnings.size() == 1);
  CHECK(depths(half, {0, 6, 8, 6}) == Numbers(48, 0));
  check_refusal([&] { return depths(files.basin({"friction.coefficient={raster: field.asc, resample: average}"})); },
                "no data");
  check_refusal([&] { return files.basin({"rain={zones: {raster: field.asc, resample: average}, rates: {1: 1}}"}); },
                "Use nearest");
  check_refusal([&] { return files.basin({"domain={bed: {raster: field.asc, resample: average}}"}); },
                "the bed gives the grid");
  check_refusal(
      [&] {
        return with_depth(files, ascii_grid({4, 3, 2, {12, 0}, ""}, plane, dice), "nearest");
      },
      "do not overlap");
}

TEST_CASE("a header that promises more than its file holds is refused at once") {
  const InputFiles files;
  const std::string header = "ncols 900000000\nnrows 900000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3";
  check_refusal([&] { return open_raster(files.write("bed.asc", header)); },
                "bed.asc:1: 900000000 x 900000000 values cannot fit");
}
