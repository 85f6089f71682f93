#include "particles_file.hpp"

#include <numeric>

#include "netcdf.hpp"
#include "shared_file.hpp"

namespace freshet::detail {
namespace {

using hdf5::checked;
using hdf5::Handle;

constexpr int particles_version = 1;
constexpr std::array in_frames{"x", "y", "state"};

/// A frame is a row of a table, with a column for each particle.
Box frames_of(const Case& flood, Index first, Index count) { return {first, 0, count, flood.particle_count()}; }

void define(hid_t file, const Case& flood) {
  const Handle time = begin_netcdf(file, particles_version, flood);
  const Handle particle = define_axis(file, "particle", flood.particle_count());
  const auto define_table = [&](const char* name, hid_t type) {
    Handle table = create_dataset(file, name, type, hdf5::slab_of(frames_of(flood, 0, 0)).count,
                                  hdf5::slab_of({0, 0, 1, particles_in_block(flood.particle_count())}).count,
                                  flood.output.compression);
    attach(table, {time, particle}, flood.grid);
    return table;
  };
  mark_as_map_coordinate(define_table("x", H5T_NATIVE_DOUBLE), "X");
  mark_as_map_coordinate(define_table("y", H5T_NATIVE_DOUBLE), "Y");
  set_attribute(define_table("state", H5T_NATIVE_SCHAR), "long_name", "0 waiting, 1 adrift, 2 aground, 3 gone");
}

void resize(const SharedFile& file, const Case& flood, Index frames) {
  file.change([&](hid_t root) {
    const hdf5::Shape shape = hdf5::slab_of(frames_of(flood, 0, frames)).count;
    checked(H5Dset_extent(hdf5::open_dataset(root, "time"), shape.data()));
    for (const char* name : in_frames) checked(H5Dset_extent(hdf5::open_dataset(root, name), shape.data()));
  });
}

SharedFile open_alone(const std::filesystem::path& path, SharedFile::Mode mode) {
  return {World(MPI_COMM_SELF), path, mode, {}};
}

void create(const std::filesystem::path& path, const Case& flood) {
  SharedFile file = open_alone(path, SharedFile::Mode::create);
  file.require_room(static_cast<double>(flood.particle_count() * sizeof(double)));
  file.change([&](hid_t root) { define(root, flood); });
  for_each_particle_block(flood.particle_count(), [&](Index first, Index count) {
    std::vector<double> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    file.write_list<double>("particle", numbers, first);
  });
  file.close();
}

void cut(const std::filesystem::path& path, const Case& flood, Index frames) {
  SharedFile file = open_alone(path, SharedFile::Mode::extend);
  resize(file, flood, frames);
  file.close();
}

void write_block(const SharedFile& file, const Box& block, const std::vector<ParticleReading>& particles) {
  const auto write = [&](const char* name, const std::function<double(const ParticleReading&)>& value_of) {
    std::vector<double> row(particles.size());
    std::transform(particles.begin(), particles.end(), row.begin(), value_of);
    file.write(name, block, std::nullopt, std::move(row));
  };
  write("x", [](const ParticleReading& particle) { return particle.at.x; });
  write("y", [](const ParticleReading& particle) { return particle.at.y; });
  write("state", [](const ParticleReading& particle) { return static_cast<double>(particle.state); });
}

}  // namespace

ParticlesFile::ParticlesFile(std::filesystem::path path, const Case& flood, const World& world,
                             const std::optional<std::vector<double>>& times)
    : path_(std::move(path)), flood_(flood), world_(world), times_(times.value_or(std::vector<double>())) {
  world.on_root([&] { times ? cut(path_, flood, std::ssize(times_)) : create(path_, flood); });
}

std::optional<FinishedFrames> ParticlesFile::frames_in(const std::filesystem::path& path, const Case& flood) {
  try {
    const Handle file = hdf5::open_to_read(path);
    std::vector<double> times = finished_times(file, particles_version);
    for (const char* name : in_frames) {
      const hdf5::Shape shape = hdf5::shape_of(hdf5::open_dataset(file, name));
      if (shape.size() != 2 || shape[1] != static_cast<hsize_t>(flood.particle_count())) return std::nullopt;
      times.resize(std::min<std::size_t>(times.size(), shape[0]));
    }
    return FinishedFrames{times};
  } catch (const hdf5::Failure&) {
    return std::nullopt;
  }
}

void ParticlesFile::add_frame(double time, const Results& results) {
  const Index frame = std::ssize(times_);
  std::optional<SharedFile> file;
  world_.on_root([&] {
    file.emplace(World(MPI_COMM_SELF), path_, SharedFile::Mode::extend, std::map<std::string, std::string>());
    file->require_room(static_cast<double>(flood_.particle_count() * sizeof(ParticleReading)));
    resize(*file, flood_, frame + 1);
  });
  const ParticleBlocks<ParticleReading> blocks = results.particle_blocks(time);
  for_each_particle_block(flood_.particle_count(), [&](Index first, Index count) {
    const std::vector<ParticleReading> particles = blocks(first, count);
    world_.on_root([&] { write_block(file.value(), {frame, first, 1, count}, particles); });
  });
  world_.on_root([&] {
    file.value().write_list<double>("time", {&time, 1}, frame);
    file.value().close();
  });
  times_.push_back(time);
}

}  // namespace freshet::detail
