// A variable of a netCDF or HDF5 file, as a raster. It needs no GDAL.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "map_axis.hpp"
#include "raster_formats.hpp"

namespace freshet::detail {
namespace {

/// The variables at the top of the file that have two dimensions or more, and do not merely describe another.
std::vector<std::string> fields_in(const cf::File& file) {
  std::set<std::string> others;
  std::vector<std::string> names = file.names();
  for (const std::string& name : names) {
    const auto variable = file.find(name);
    if (!variable || variable->shape.size() < 2) others.insert(name);
    for (const char* key : {"bounds", "coordinates", "ancillary_variables"}) {
      if (variable) std::ranges::copy(variable->attributes.words(key), std::inserter(others, others.end()));
    }
  }
  std::erase_if(names, [&](const std::string& name) { return others.contains(name); });
  return names;
}

std::unique_ptr<cf::Variable> choose_variable(const std::string& place, const cf::File& file, const std::string& wish) {
  if (auto variable = wish.empty() ? nullptr : file.find(wish)) return variable;
  const std::vector<std::string> names = fields_in(file);
  if (!wish.empty()) throw InputError(place, "there is no variable " + in_quotes(wish), suggest(wish, names));
  if (names.size() == 1) return file.find(names.front());
  throw InputError(place,
                   fmt::format("it has {} variables that could be a field ({})", names.size(), fmt::join(names, ", ")),
                   "Name one: {raster: FILE, variable: NAME}.");
}

/// Its two last dimensions are the map's.
std::size_t checked_rank(const std::string& place, hdf5::Shape shape, std::optional<Index> frame) {
  if (frame && shape.size() == 3 && static_cast<hsize_t>(*frame) < shape[0]) shape[0] = 1;
  const auto is_side = [](hsize_t length) { return length >= 1 && length <= Grid::most_cells_per_side; };
  if (shape.size() < 2 || !std::all_of(shape.end() - 2, shape.end(), is_side) ||
      std::any_of(shape.begin(), shape.end() - 2, [](hsize_t length) { return length != 1; })) {
    throw InputError(place, fmt::format("it is shaped ({}), which is not one map", fmt::join(shape, ", ")),
                     "Name a variable that is shaped (y, x), or save one of its frames by itself.");
  }
  return shape.size();
}

class CfRaster final : public RasterFile {
 public:
  CfRaster(const std::filesystem::path& path, const std::string& wish, std::optional<Index> frame)
      : file_(cf::open(path)),
        frame_(frame.value_or(0)),
        variable_(choose_variable(path.string(), *file_, wish)),
        place_(fmt::format("{}: {}", path.string(), variable_->name)),
        dimensions_(checked_rank(place_, variable_->shape, frame)),
        mapping_(cf::mapping_of(*file_, *variable_)),
        y_(cf::dimension_of(*file_, *variable_, dimensions_ - 2, "y"), "y", mapping_.crs_wkt, place_),
        x_(cf::dimension_of(*file_, *variable_, dimensions_ - 1, "x"), "x", mapping_.crs_wkt, place_),
        is_transposed_(y_.role() == cf::Role::x || x_.role() == cf::Role::y) {
    if (y_.role() == cf::Role::time || x_.role() == cf::Role::time)
      throw InputError(place_, "one of its last two dimensions is time", "Name a variable that is shaped (y, x).");
    if (is_transposed_) std::swap(x_, y_);
    read_geometry();
    read_blocks();
    read_declarations(path);
  }

  void read(const Box& window, std::span<double> values) override {
    const Box stored = as_stored(window);
    hdf5::Slab slab = hdf5::slab_of(is_transposed_ ? transposed(stored) : stored);
    slab.start.insert(slab.start.begin(), dimensions_ - 2, frame_);
    slab.count.insert(slab.count.begin(), dimensions_ - 2, 1);
    std::vector<double> as_read;
    try {
      y_.require_even(stored.first_row, stored.rows);
      if (std::pair(stored.first_column, stored.columns) != even_columns_)
        x_.require_even(stored.first_column, stored.columns);
      even_columns_ = {stored.first_column, stored.columns};
      as_read = variable_->read(slab);
    } catch (const hdf5::Failure& failure) {
      throw InputError(place_, fmt::format("its values cannot be read ({})", failure.what()),
                       "If it is damaged, copy it again. If this HDF5 lacks its compression, save it with deflate.");
    }
    for (Index j = 0; j < window.rows; ++j) {
      const Index row = y_.descends() ? window.rows - 1 - j : j;
      for (Index i = 0; i < window.columns; ++i) {
        const Index column = x_.descends() ? window.columns - 1 - i : i;
        values[j * window.columns + i] =
            as_read[is_transposed_ ? column * window.rows + row : row * window.columns + column];
      }
    }
  }

 private:
  static Box transposed(const Box& box) { return {box.first_column, box.first_row, box.columns, box.rows}; }

  /// From cells that count from the south-west to those that count as the coordinates do, or back.
  [[nodiscard]] Box as_stored(const Box& box) const {
    return {y_.descends() ? grid_.rows - box.end_row() : box.first_row,
            x_.descends() ? grid_.columns - box.end_column() : box.first_column, box.rows, box.columns};
  }

  void read_geometry() {
    grid_.rows = y_.length();
    grid_.columns = x_.length();
    // Our own files state it, which a single cell needs. Otherwise the longer axis knows it best.
    const std::vector<double> sizes = file_->attributes.numbers("cell_size");
    const double stated = sizes.size() == 1 ? sizes.front() : 0;
    const double width = stated > 0 && x_.fits(stated) && y_.fits(stated) ? stated
                         : grid_.columns >= grid_.rows                    ? x_.spacing()
                                                                          : y_.spacing();
    grid_.cell_size = x_.fits(width) ? width : x_.spacing();
    shape_.height = y_.fits(width) ? width : y_.spacing();
    grid_.origin = {x_.edge(grid_.cell_size), y_.edge(shape_.height)};
    grid_.crs_wkt = mapping_.crs_wkt;
    shape_.is_in_degrees = x_.is_in_degrees() || y_.is_in_degrees();
  }

  /// Windows are a few rows high and may straddle two rows of chunks, so both have to fit in the cache.
  void read_blocks() {
    const hdf5::Shape& chunk = variable_->chunk;
    const Box stored{0, 0, static_cast<Index>(chunk[dimensions_ - 2]), static_cast<Index>(chunk[dimensions_ - 1])};
    block_ = as_stored(is_transposed_ ? transposed(stored) : stored);
    variable_->keep_chunks(2 * divide_rounding_up(grid_.columns, block_.columns));
  }

  void read_declarations(const std::filesystem::path& path) {
    const cf::Attributes& about = variable_->attributes;
    const std::string positive = lower_case(about.text("positive"));
    declared_.units = about.text("units");
    declared_.counts_down =
        positive.empty() ? about.text("standard_name").starts_with("sea_floor_depth") : positive == "down";
    declared_.holds_classes = about.contains("flag_meanings");
    if (!mapping_.trouble.empty()) warnings.push_back(fmt::format("{}: {}.", place_, mapping_.trouble));
    // Without that option, or with its axes the other way round, GDAL would mirror it or fail to place it.
    if (!is_transposed_ && !variable_->dimensions.back().empty() && !x_.is_converted()) {
      name_for_gdal = "--config GDAL_NETCDF_IGNORE_XY_AXIS_NAME_CHECKS YES " +
                      shell_word(fmt::format("NETCDF:\"{}\":{}", path.string(), variable_->name));
    }
  }

  std::unique_ptr<cf::File> file_;
  hsize_t frame_;
  std::unique_ptr<cf::Variable> variable_;
  std::string place_;
  std::size_t dimensions_;
  cf::Mapping mapping_;
  MapAxis y_;
  MapAxis x_;
  bool is_transposed_;
  std::pair<Index, Index> even_columns_;  // the last that were checked: the first, and how many
};

}  // namespace

std::unique_ptr<RasterFile> open_cf_variable(const std::filesystem::path& file, const std::string& variable,
                                             std::optional<Index> frame) {
  try {
    return std::make_unique<CfRaster>(file, variable, frame);
  } catch (const hdf5::Failure& failure) {
    throw InputError(file.string(), fmt::format("no variable can be read from it ({})", failure.what()),
                     "Give a whole netCDF or HDF5 file.");
  }
}

bool has_cf_coordinates(const std::filesystem::path& path) try {
  const auto file = cf::open(path);
  return std::ranges::any_of(fields_in(*file), [&](const std::string& name) {
    const auto field = file->find(name);
    return cf::dimension_of(*file, *field, field->shape.size() - 1, "x").values != nullptr;
  });
} catch (const hdf5::Failure&) {
  return true;  // to be refused, as GDAL would read a truncated file
} catch (const InputError&) {
  return false;
}

}  // namespace freshet::detail
