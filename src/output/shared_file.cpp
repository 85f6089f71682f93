#include "shared_file.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include "freshet/base/text.hpp"

namespace freshet::detail {
namespace {

using hdf5::checked;
using hdf5::Handle;

/// netCDF lists variables and attributes in the order in which they were made.
constexpr unsigned creation_order = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

void write_attribute(hid_t object, const char* name, hid_t stored_type, hid_t given_type, const void* value) {
  const Handle attribute(
      H5Acreate2(object, name, stored_type, Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, given_type, value));
}

void use_mpi_io(hid_t access, const World& world, const std::map<std::string, std::string>& hints) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  for (const auto& [key, value] : hints) MPI_Info_set(info, key.c_str(), value.c_str());
  const herr_t status = H5Pset_fapl_mpio(access, world.communicator(), info);
  MPI_Info_free(&info);
  checked(status);
  // Otherwise every rank reads the same metadata for itself, and writes its part of it in small pieces.
  checked(H5Pset_all_coll_metadata_ops(access, true));
  checked(H5Pset_coll_metadata_write(access, true));
}

}  // namespace

SharedFile::SharedFile(const World& world, std::filesystem::path path, Mode mode,
                       const std::map<std::string, std::string>& io_hints)
    : world_(world), mode_(mode), path_(std::move(path)) {
  change([&](hid_t /*none yet*/) {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    // One rank is quicker without MPI-IO.
    if (world.size() > 1) use_mpi_io(access, world, io_hints);
    // Values go straight to the file, so a write that fails does so before anything on the disk refers to it.
    checked(H5Pset_cache(access, 0, 0, 0, 1));
    checked(H5Pset_sieve_buf_size(access, 0));
    const Handle creation(H5Pcreate(H5P_FILE_CREATE));
    checked(H5Pset_link_creation_order(creation, creation_order));
    checked(H5Pset_attr_creation_order(creation, creation_order));
    file_ = Handle(mode == Mode::create
                       ? H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, creation, access)
                       : H5Fopen(path_.c_str(), mode == Mode::read ? H5F_ACC_RDONLY : H5F_ACC_RDWR, access));
  });
}

void SharedFile::change(const std::function<void(hid_t)>& work) const {
  world_.together([&] {
    try {
      work(file_);
    } catch (const hdf5::Failure& failure) {
      if (mode_ == Mode::read)
        throw InputError(path_.string(), fmt::format("it is damaged ({})", failure.what()),
                         "Copy it again, or start afresh.");
      throw RunError(
          fmt::format("{} cannot be written: {}. Check the free space and the quota.", path_.string(), failure.what()));
    }
  });
}

void SharedFile::write(const std::string& dataset, const Box& box, std::optional<Index> frame,
                       const Values& values) const {
  std::visit(
      [&](const auto& list) { write_bytes(dataset, hdf5::slab_of(box, frame), type_of(values), list.data(), true); },
      values);
}

void SharedFile::write_bytes(const std::string& dataset, const hdf5::Slab& slab, hid_t type, const void* values,
                             bool from_all) const {
  change([&](hid_t file) {
    const Handle target = hdf5::open_dataset(file, dataset);
    const hdf5::Selection selection(target, slab);
    if (!from_all && !world_.is_root()) {
      checked(H5Sselect_none(selection.in_memory));
      checked(H5Sselect_none(selection.in_file));
    }
    checked(H5Dwrite(target, type, selection.in_memory, selection.in_file, collectively(), values));
  });
}

Values SharedFile::read(const std::string& dataset, const Box& box, std::optional<Index> frame) const {
  Values values;
  change([&](hid_t file) {
    const Handle source = hdf5::open_dataset(file, dataset);
    values = H5Tget_size(Handle(H5Dget_type(source))) == sizeof(float) ? Values(std::vector<float>(box.cells()))
                                                                       : Values(std::vector<double>(box.cells()));
    std::visit([&](auto& list) { hdf5::read(source, hdf5::slab_of(box, frame), std::span(list), collectively()); },
               values);
  });
  return values;
}

std::vector<double> SharedFile::read_list(const std::string& dataset, hsize_t first, hsize_t count) const {
  std::vector<double> values(count);
  change([&](hid_t file) {
    hdf5::read(hdf5::open_dataset(file, dataset), {{first}, {count}}, std::span(values), collectively());
  });
  return values;
}

Handle SharedFile::collectively() const {
  Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  if (world_.size() > 1) checked(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
  return transfer;
}

void SharedFile::require_room(double bytes) const {
  world_.on_root([&] {
    constexpr double for_metadata = 64 << 10;
    std::error_code unknown;
    rlimit size_limit{};
    getrlimit(RLIMIT_FSIZE, &size_limit);
    if (const auto size = static_cast<double>(std::filesystem::file_size(path_, unknown));
        !unknown && size + bytes + for_metadata > static_cast<double>(size_limit.rlim_cur)) {
      throw RunError(fmt::format(
          "{} cannot be written: it would pass the limit of {} on the size of a file. Raise that (ulimit -f).",
          path_.string(), format_bytes(static_cast<double>(size_limit.rlim_cur))));
    }
    const auto available = static_cast<double>(std::filesystem::space(path_, unknown).available);
    if (unknown || available >= bytes + for_metadata) return;
    throw RunError(fmt::format("{} cannot be written: it needs {} more, but the disk has {} left. Free some space.",
                               path_.string(), format_bytes(bytes + for_metadata), format_bytes(available)));
  });
}

void SharedFile::flush() const {
  change([](hid_t file) { checked(H5Fflush(file, H5F_SCOPE_GLOBAL)); });
}

void SharedFile::close() {
  if (mode_ != Mode::read) flush();
  change([&](hid_t /*file*/) { checked(H5Fclose(file_.release())); });
}

Handle create_dataset(hid_t file, const std::string& name, hid_t type, const hdf5::Shape& shape,
                      const hdf5::Shape& chunk, int compression) {
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_attr_creation_order(creation, creation_order));
  // MPI-IO needs this, and a file that one rank began may be continued by many.
  checked(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
  checked(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  hdf5::Shape largest = shape;
  if (!chunk.empty()) {
    if (shape.front() == 0) largest.front() = H5S_UNLIMITED;
    checked(H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
  }
  if (compression > 0) {
    checked(H5Pset_shuffle(creation));  // neighbours share their leading bytes, which this puts together
    checked(H5Pset_deflate(creation, compression));
  }
  const Handle space(shape.empty() ? H5Screate(H5S_SCALAR)
                                   : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), largest.data()));
  return Handle(H5Dcreate2(file, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
}

void set_attribute(hid_t object, const char* name, const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, std::max<std::size_t>(text.size(), 1)));
  write_attribute(object, name, type, type, text.c_str());
}

void set_attribute(hid_t object, const char* name, hid_t type, double number) {
  write_attribute(object, name, type, H5T_NATIVE_DOUBLE, &number);
}

}  // namespace freshet::detail
