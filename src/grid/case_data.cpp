// Ranks that read their own cells of a raster would read much of it many times over. Instead each reads a part that
// suits the file, and hands it to those that need it.
#include "freshet/grid/case_data.hpp"

#include <algorithm>
#include <numeric>

#include "freshet/grid/migration.hpp"

namespace freshet {
namespace {

/// A window of a raster, in memory.
class HeldRaster final : public Raster {
 public:
  HeldRaster(const Raster& file, const Box& box, std::vector<double> values)
      : grid_(file.grid()), declared_(file.declared()), box_(box), values_(std::move(values)) {}

  [[nodiscard]] const Grid& grid() const override { return grid_; }
  [[nodiscard]] DeclaredValues declared() const override { return declared_; }
  void read(const Box& window, std::span<double> values) override {
    for (Index j = 0; j < window.rows; ++j) {
      std::copy_n(&values_[box_.offset_of({window.first_row + j, window.first_column})], window.columns,
                  &values[j * window.columns]);
    }
  }

 private:
  Grid grid_;
  DeclaredValues declared_;
  Box box_;
  std::vector<double> values_;
};

/// What one rank hands out: some boxes, and a way to get the values of any part of them.
struct Offer {
  std::vector<Box> boxes;
  std::function<void(const Box&, std::span<double>)> read;
};

/// Cuts the boxes into bands of a few megabytes, from north to south as rasters are stored.
std::vector<Box> bands_of(const std::vector<Box>& boxes) {
  constexpr Index cells_in_band = 1 << 19;
  std::vector<Box> bands;
  for (const Box& box : boxes) {
    if (box.cells() == 0) continue;
    const Index rows = divide_rounding_up(cells_in_band, box.columns);
    for (Index end = box.end_row(); end > box.first_row; end -= rows)
      bands.push_back(box.overlap({end - rows, box.first_column, rows, box.columns}));
  }
  return bands;
}

Box hull_of(const std::vector<Box>& boxes) {
  return std::accumulate(boxes.begin(), boxes.end(), Box{}, [](const Box& a, const Box& b) {
    if (a.cells() == 0 || b.cells() == 0) return a.cells() == 0 ? b : a;
    const Index south = std::min(a.first_row, b.first_row);
    const Index west = std::min(a.first_column, b.first_column);
    return Box{south, west, std::max(a.end_row(), b.end_row()) - south,
               std::max(a.end_column(), b.end_column()) - west};
  });
}

/// One axis of a box, in a file's blocks.
struct BlockRange {
  Index start;  ///< of the first block
  Index size;
  Index count;

  BlockRange(Index first, Index end, Index some_start, Index size)
      : start(first - ((first - some_start) % size + size) % size),
        size(size),
        count(divide_rounding_up(end - start, size)) {}
  [[nodiscard]] Index edge(Index part, Index parts) const { return start + count * part / parts * size; }
};

/// Each rank takes whole rows of blocks or, if there are too few, part of one.
Offer offer_blocks(const World& world, Raster& file, const Box& wanted) {
  const Box block = file.block();
  const BlockRange rows(wanted.first_row, wanted.end_row(), block.first_row, block.rows);
  const BlockRange columns(wanted.first_column, wanted.end_column(), block.first_column, block.columns);
  const Index up = std::clamp<Index>(rows.count, 1, world.size());
  const Index across = world.size() / up;
  const Index j = world.rank() / across;
  const Index i = world.rank() % across;
  const Box share{rows.edge(j, up), columns.edge(i, across), rows.edge(j + 1, up) - rows.edge(j, up),
                  columns.edge(i + 1, across) - columns.edge(i, across)};
  return {{share.overlap(wanted)}, [&file](const Box& box, std::span<double> values) { file.read(box, values); }};
}

/// Each rank takes an equal run of bytes, and learns from the others' counts which cells it has found there.
Offer offer_text(const World& world, Raster& file, const TextRaster& text, const Box& wanted) {
  const Box whole = file.grid().box();
  TextRaster::Part part;
  world.together([&] { part = text.read_part(world.rank(), world.size()); });
  const std::vector<Index> counts = world.gather_on_all<Index>(std::ssize(part.values));
  if (world.min(part.is_clean ? 1 : 0) == 0 || std::reduce(counts.begin(), counts.end()) != whole.cells()) {
    // A reader that starts at the top knows the line, and whether the fault lies among the cells that are wanted.
    world.on_root([&] {
      for (const Box& band : bands_of({wanted})) {
        std::vector<double> values(band.cells());
        file.read(band, values);
      }
    });
  }
  // The run is the rest of one row, some whole rows, and the start of another.
  const Index first = std::reduce(counts.begin(), counts.begin() + world.rank());
  const Index end = first + counts[world.rank()];
  std::vector<Box> boxes;
  for (Index next = first; next < end;) {
    const Index column = next % whole.columns;
    const Index columns = std::min(whole.columns - column, end - next);
    const Index rows = columns == whole.columns ? (end - next) / columns : 1;
    boxes.push_back(wanted.overlap({whole.rows - next / whole.columns - rows, column, rows, columns}));
    next += rows * columns;
  }
  return {boxes, [whole, first, run = std::move(part.values)](const Box& box, std::span<double> values) {
            for (Index j = 0; j < box.rows; ++j) {
              const Index start = whole.offset_of({whole.rows - 1 - (box.first_row + j), box.first_column});
              std::copy_n(&run[start - first], box.columns, &values[j * box.columns]);
            }
          }};
}

/// The values of this rank's window.
std::vector<double> hand_out(const World& world, const Offer& offer, const std::vector<Box>& windows) {
  std::vector<double> mine;
  world.together([&] { mine.resize(windows[world.rank()].cells()); });
  std::vector<Box> bands = bands_of(offer.boxes);
  bands.resize(static_cast<std::size_t>(world.max(static_cast<double>(bands.size()))));
  for (const Box& band : bands) {
    std::vector<double> values(band.cells());
    world.together([&] {
      if (!values.empty()) offer.read(band, values);
    });
    redistribute(world, world.gather_on_all(band), values, windows, mine);
  }
  return mine;
}

std::shared_ptr<Raster> read_together(const World& world, std::shared_ptr<Raster> file, const Grid& grid,
                                      const Box& window) {
  const Box pixels = pixels_under(file->grid(), grid, window);
  const auto* text = dynamic_cast<const TextRaster*>(file.get());
  // Beyond this, windows are so large that blocks at their edges do not matter.
  const Index most_held = std::max<Index>(4 * std::max(window.cells(), grid.box().cells() / world.size()), 1 << 24);
  const Index held = std::max(pixels.cells(), text != nullptr ? file->grid().box().cells() / world.size() : 0);
  if (world.min(held <= most_held ? 1 : 0) == 0) return file;

  const std::vector<Box> windows = world.gather_on_all(pixels);
  const Box wanted = hull_of(windows);
  const Offer offer = text != nullptr ? offer_text(world, *file, *text, wanted) : offer_blocks(world, *file, wanted);
  return std::make_shared<HeldRaster>(*file, pixels, hand_out(world, offer, windows));
}

/// Each holds its values for `window`, unless it is so much finer than the grid that they would not fit.
OpenRasters read_rasters_together(const Case& flood, const World& world, const Box& window) {
  OpenRasters rasters;
  if (world.size() == 1) return rasters;
  for (const FieldSource* field : fields_of(flood)) {
    const auto* path = std::get_if<std::filesystem::path>(&field->from);
    if (path == nullptr) continue;
    std::shared_ptr<Raster>& raster = rasters[{*path, field->variable}];
    if (raster) continue;
    world.together([&] { raster = open_raster(*path, flood.declared_in_metres, field->variable); });
    raster = read_together(world, raster, flood.grid, window);
  }
  return rasters;
}

}  // namespace

CaseData data_of(const Case& flood) {
  return {[&flood](const World& world, const Box& window, const std::function<void(const Band&)>& use) {
            const OpenRasters rasters = read_rasters_together(flood, world, window);
            world.together([&] { read_bands(flood, window, use, rasters); });
          },
          [&flood](const Box& window) { return open_rain(flood, window); }};
}

}  // namespace freshet
