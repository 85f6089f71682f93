#include "fields_file.hpp"

#include <algorithm>
#include <cmath>

#include "netcdf.hpp"

namespace freshet::detail {
namespace {

using hdf5::checked;
using hdf5::Handle;

constexpr int fields_version = 1;

hdf5::Shape shape_of(const Grid& grid, std::optional<Index> frames = {}) {
  hdf5::Shape shape = hdf5::slab_of(grid.box()).count;
  if (frames) shape.insert(shape.begin(), *frames);
  return shape;
}

/// Whole rows of a few megabytes, cut evenly so that the last chunk wastes little.
hdf5::Shape chunk_of(const Grid& grid, std::optional<Index> frame) {
  constexpr Index most_cells = 1 << 19;
  const Index columns = even_part(grid.columns, most_cells);
  return hdf5::slab_of({0, 0, even_part(grid.rows, most_cells / columns), columns}, frame).count;
}

void define(hid_t file, const Case& flood, const std::vector<Variable>& variables) {
  const Grid& grid = flood.grid;
  const Handle time = begin_netcdf(file, fields_version, flood);
  set_attribute(file, "cell_size", H5T_NATIVE_DOUBLE, grid.cell_size);
  const Handle y = define_axis(file, "y", grid.rows);
  const Handle x = define_axis(file, "x", grid.columns);
  mark_as_map_coordinate(y, "Y");
  mark_as_map_coordinate(x, "X");

  const hid_t type = flood.scheme.precision == Precision::double_precision ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
  const int compression = flood.output.compression;
  for (const Variable& variable : variables) {
    const bool has_time = variable.kind == VariableKind::in_frames;
    const std::optional<Index> frames = has_time ? std::optional(0) : std::nullopt;
    const Handle dataset =
        create_dataset(file, variable.name, type, shape_of(grid, frames),
                       has_time || compression > 0 ? chunk_of(grid, frames) : hdf5::Shape{}, compression);
    set_attribute(dataset, "_FillValue", type, std::nan(""));
    if (!variable.units.empty()) set_attribute(dataset, "units", variable.units);
    set_attribute(dataset, "long_name", variable.long_name);
    attach(dataset, has_time ? std::vector<hid_t>{time, y, x} : std::vector<hid_t>{y, x}, grid);
  }
}

double bytes_of_fields(const Case& flood, int count) {
  return static_cast<double>(flood.grid.box().cells()) * count * flood.scheme.bytes_per_value();
}

/// Reading the last cell of each frame walks the index of chunks, which is what a crash leaves half written.
hsize_t readable_frames(hid_t dataset, const Grid& grid) {
  hsize_t frame = 0;
  try {
    for (double corner = 0; frame < hdf5::shape_of(dataset).at(0); ++frame)
      hdf5::read<double>(dataset, hdf5::slab_of({grid.rows - 1, grid.columns - 1, 1, 1}, frame), {&corner, 1});
  } catch (const hdf5::Failure&) {
    return frame;
  }
  return frame;
}

/// Gridded rain is read through HDF5 while the loop runs, and parallel HDF5 serves one thread at a time.
bool writes_in_background(const Case& flood) {
  return flood.output.background && !flood.rain.grid && SideChannel::is_allowed();
}

}  // namespace

FieldsFile::FieldsFile(const std::filesystem::path& path, const Case& flood, const World& world, const Results& results)
    : flood_(flood),
      results_(results),
      variables_(variables_of(flood)),
      channel_(world),
      file_(channel_.ranks(), path, SharedFile::Mode::create, flood.parallel.io_hints) {
  file_.require_room(bytes_of_fields(flood, count(VariableKind::constant) + count(VariableKind::maximum)));
  file_.change([&](hid_t file) { define(file, flood, variables_); });
  file_.write_list<double>("x", flood.grid.column_centres());
  file_.write_list<double>("y", flood.grid.row_centres());
  write(VariableKind::constant, results.box(), fields_at(results.time()));
  write_maxima();
}

FieldsFile::FieldsFile(const std::filesystem::path& path, const Case& flood, const World& world, const Results& results,
                       std::vector<double> times)
    : flood_(flood),
      results_(results),
      variables_(variables_of(flood)),
      channel_(world),
      file_(channel_.ranks(), path, SharedFile::Mode::extend, flood.parallel.io_hints),
      times_(std::move(times)) {
  resize(times_.size());
  file_.flush();
}

std::optional<FinishedFrames> FieldsFile::frames_in(const std::filesystem::path& path, const Case& flood) {
  try {
    const Handle file = hdf5::open_to_read(path);
    FinishedFrames frames{finished_times(file, fields_version)};
    const hsize_t length = hdf5::shape_of(hdf5::open_dataset(file, "time")).at(0);
    const std::vector<Variable> variables = variables_of(flood);
    const std::size_t coordinates = flood.grid.crs_wkt.empty() ? 3 : 4;
    if (hdf5::names_in(file).size() != coordinates + variables.size()) return std::nullopt;
    for (const Variable& variable : variables) {
      const Handle dataset = hdf5::open_dataset(file, variable.name);
      const hdf5::Shape shape = hdf5::shape_of(dataset);
      const bool has_time = variable.kind == VariableKind::in_frames && !shape.empty();
      if (shape != shape_of(flood.grid, has_time ? std::optional<Index>(shape[0]) : std::nullopt)) return std::nullopt;
      if (!has_time) continue;
      const hsize_t readable = readable_frames(dataset, flood.grid);
      frames.times.resize(std::min<std::size_t>(frames.times.size(), readable));
      frames.is_torn = frames.is_torn || readable != length || shape[0] != length;
    }
    return frames;
  } catch (const hdf5::Failure&) {
    return std::nullopt;
  }
}

void FieldsFile::resize(std::size_t frames) {
  file_.change([&](hid_t file) {
    const hdf5::Shape shape = shape_of(flood_.grid, frames);
    checked(H5Dset_extent(hdf5::open_dataset(file, "time"), shape.data()));
    for (const Variable& variable : variables_) {
      if (variable.kind == VariableKind::in_frames)
        checked(H5Dset_extent(hdf5::open_dataset(file, variable.name), shape.data()));
    }
  });
}

FieldsFile::FieldOf FieldsFile::fields_at(double time) {
  return [this, time](const Variable& variable) -> const Values& {
    Values& copy = copies_.front();
    return copy = variable.values_at(time, results_, std::move(copy));
  };
}

void FieldsFile::write(VariableKind kind, const Box& box, const FieldOf& field_of, std::optional<Index> frame) {
  for (const Variable& variable : variables_) {
    if (variable.kind == kind) file_.write(variable.name, box, frame, field_of(variable));
  }
}

void FieldsFile::write_frame(Index frame, double time, const Box& box, const FieldOf& field_of) {
  resize(frame + 1);
  write(VariableKind::in_frames, box, field_of, frame);
  file_.write_list<double>("time", {&time, 1}, frame);
  file_.flush();
}

void FieldsFile::copy_frames(const std::filesystem::path& path, const std::vector<double>& times) {
  SharedFile other(channel_.ranks(), path, SharedFile::Mode::read, flood_.parallel.io_hints);
  for (const double time : times) {
    const Index frame = std::ssize(times_);
    file_.require_room(bytes_of_fields(flood_, count(VariableKind::in_frames)));
    write_frame(frame, time, results_.box(), [&](const Variable& variable) -> const Values& {
      return copies_.front() = other.read(variable.name, results_.box(), frame);
    });
    times_.push_back(time);
  }
  other.close();
}

void FieldsFile::add_frame(double time, bool may_go_on) {
  wait();
  file_.require_room(bytes_of_fields(flood_, count(VariableKind::in_frames)));
  const Index frame = std::ssize(times_);
  if (may_go_on && writes_in_background(flood_)) {
    auto copy = copies_.begin();
    for (const Variable& variable : variables_) {
      if (variable.kind != VariableKind::in_frames) continue;
      *copy = variable.values_at(time, results_, std::move(*copy));
      ++copy;
    }
    background_.start([this, frame, time, box = results_.box()] {
      hdf5::start();
      auto next = copies_.cbegin();
      write_frame(frame, time, box, [&](const Variable& /*in turn*/) -> const Values& { return *next++; });
    });
  } else {
    write_frame(frame, time, results_.box(), fields_at(time));
  }
  times_.push_back(time);
}

void FieldsFile::write_maxima() {
  wait();
  write(VariableKind::maximum, results_.box(), fields_at(results_.time()));
  file_.flush();
}

void FieldsFile::close() {
  wait();
  file_.close();
}

}  // namespace freshet::detail
