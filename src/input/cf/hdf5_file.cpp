// netCDF-4 and plain HDF5, which need no library but HDF5.
#include <hdf5_hl.h>

#include <algorithm>
#include <numeric>

#include "file.hpp"

namespace freshet::detail::cf {
namespace {

using hdf5::checked;
using hdf5::Handle;

Attributes attributes_of(hid_t object) {
  constexpr hssize_t most_numbers = 1000;
  std::vector<std::string> names;
  const auto append = [](hid_t /*object*/, const char* name, const H5A_info_t* /*about*/, void* result) -> herr_t {
    static_cast<std::vector<std::string>*>(result)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, append, &names));
  Attributes attributes;
  for (const std::string& name : names) {
    const Handle stored(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    const H5T_class_t kind = H5Tget_class(Handle(H5Aget_type(stored)));
    const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Aget_space(stored)));
    Attribute& attribute = attributes[name];
    attribute.text = hdf5::text_attribute(object, name.c_str()).value_or("");
    attribute.is_integer = kind == H5T_INTEGER;
    if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || count < 1 || count > most_numbers) continue;
    attribute.numbers.resize(count);
    checked(H5Aread(stored, H5T_NATIVE_DOUBLE, attribute.numbers.data()));
  }
  return attributes;
}

std::string scale_of(hid_t dataset, unsigned dimension) {
  std::string path;
  const auto keep = [](hid_t /*dataset*/, unsigned /*dimension*/, hid_t scale, void* result) -> herr_t {
    std::string& name = *static_cast<std::string*>(result);
    name.resize(std::max<ssize_t>(H5Iget_name(scale, nullptr, 0), 0));
    H5Iget_name(scale, name.data(), name.size() + 1);
    return 1;
  };
  H5DSiterate_scales(dataset, dimension, nullptr, keep, &path);
  return path;
}

class Dataset final : public Variable {
 public:
  Dataset(hid_t file, const std::string& path) : file_(file), dataset_(hdf5::open_dataset(file, path)) {
    name = path;
    shape = hdf5::shape_of(dataset_);
    chunk.assign(shape.size(), 1);
    if (const Handle creation(H5Dget_create_plist(dataset_)); H5Pget_layout(creation) == H5D_CHUNKED)
      checked(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    for (unsigned n = 0; n < shape.size(); ++n) dimensions.push_back(scale_of(dataset_, n));
    attributes = attributes_of(dataset_);
    const Handle type(H5Dget_type(dataset_));
    bytes_per_value = static_cast<int>(H5Tget_size(type));
    is_integer = H5Tget_class(type) == H5T_INTEGER;
  }

  void keep_chunks(Index count) override {
    const hsize_t bytes = std::accumulate(chunk.begin(), chunk.end(), hsize_t(bytes_per_value), std::multiplies());
    count = std::min<Index>(count, 1 << 16);
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    checked(H5Pset_chunk_cache(access, 8 * count + 1, count * bytes, 0));
    dataset_ = Handle();  // a dataset that is open keeps the cache that it has
    dataset_ = Handle(H5Dopen2(file_, name.c_str(), access));
  }

 private:
  void read_stored(const hdf5::Slab& slab, std::span<double> values) const override {
    hdf5::read(dataset_, slab, values);
  }

  hid_t file_;
  Handle dataset_;
};

class Hdf5File final : public File {
 public:
  explicit Hdf5File(const std::filesystem::path& path) : file_(hdf5::open_to_read(path)) {
    attributes = attributes_of(file_);
  }

  [[nodiscard]] std::vector<std::string> names() const override { return hdf5::names_in(file_); }

  [[nodiscard]] std::unique_ptr<Variable> find(const std::string& name) const override {
    if (!hdf5::contains(file_, name) || H5Iget_type(Handle(H5Oopen(file_, name.c_str(), H5P_DEFAULT))) != H5I_DATASET)
      return nullptr;
    auto dataset = std::make_unique<Dataset>(file_, name);
    // netCDF stores an empty dataset for a dimension that has no coordinates.
    if (dataset->attributes.text("NAME").starts_with("This is a netCDF dimension but not")) return nullptr;
    return dataset;
  }

 private:
  Handle file_;
};

}  // namespace

std::unique_ptr<File> open_hdf5(const std::filesystem::path& path) { return std::make_unique<Hdf5File>(path); }

}  // namespace freshet::detail::cf
