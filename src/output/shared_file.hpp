// An HDF5 file that all ranks write or read together. Every method is collective, and fails on every rank or on none.
#pragma once

#include <functional>
#include <map>

#include "freshet/input/hdf5.hpp"
#include "freshet/runtime/world.hpp"
#include "freshet/solver/readings.hpp"

namespace freshet::detail {

class SharedFile {
 public:
  enum class Mode { create, extend, read };
  SharedFile(const World& world, std::filesystem::path path, Mode mode,
             const std::map<std::string, std::string>& io_hints);
  /// Does not close the file, which is collective, and which HDF5 does not survive after a failed write.
  ~SharedFile() { file_.release(); }
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  /// For HDF5 calls that every rank makes alike, such as those that define the file's structure.
  void change(const std::function<void(hid_t file)>& work) const;

  /// Each rank gives the cells of its own box.
  void write(const std::string& dataset, const Box& box, std::optional<Index> frame, const Values& values) const;
  /// The root's values, into a one-dimensional dataset from `first` on.
  template <class Value>
  void write_list(const std::string& dataset, std::span<const Value> values, hsize_t first = 0) const {
    if (!values.empty()) write_bytes(dataset, {{first}, {values.size()}}, hdf5::type_of<Value>(), values.data(), false);
  }

  /// Each rank gets the cells of its own box, in the file's precision.
  [[nodiscard]] Values read(const std::string& dataset, const Box& box, std::optional<Index> frame = {}) const;
  /// Every rank gets the same part of a one-dimensional dataset.
  [[nodiscard]] std::vector<double> read_list(const std::string& dataset, hsize_t first, hsize_t count) const;

  /// Fails cleanly, and in time, where a write would damage the file.
  void require_room(double bytes) const;
  void flush() const;
  void close();

 private:
  void write_bytes(const std::string& dataset, const hdf5::Slab& slab, hid_t type, const void* values,
                   bool from_all) const;

  [[nodiscard]] hdf5::Handle collectively() const;

  World world_;
  Mode mode_;
  std::filesystem::path path_;
  hdf5::Handle file_;
};

/// With a `chunk` it can be compressed, and a first dimension that is empty can grow.
hdf5::Handle create_dataset(hid_t file, const std::string& name, hid_t type, const hdf5::Shape& shape,
                            const hdf5::Shape& chunk = {}, int compression = 0);

void set_attribute(hid_t object, const char* name, const std::string& text);
void set_attribute(hid_t object, const char* name, hid_t type, double number);

inline hid_t type_of(const Values& values) {
  return std::holds_alternative<std::vector<float>>(values) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

}  // namespace freshet::detail
