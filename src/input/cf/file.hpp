// A file of named arrays with attributes: netCDF-4, classic netCDF or plain HDF5. Trouble is an hdf5::Failure.
#pragma once

#include <map>
#include <memory>

#include "freshet/input/hdf5.hpp"

namespace freshet::detail::cf {

struct Attribute {
  std::string text;
  std::vector<double> numbers;
  bool is_integer = false;
};

struct Attributes : std::map<std::string, Attribute> {
  /// Empty if there is none.
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> words(const std::string& name) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const;
};

class Variable {
 public:
  virtual ~Variable() = default;

  /// Unpacked, with NaN for those that are missing.
  [[nodiscard]] std::vector<double> read(const hdf5::Slab& slab) const;
  [[nodiscard]] std::vector<double> read_all() const { return read({hdf5::Shape(shape.size()), shape}); }
  /// How far storage may have moved a value of this size.
  [[nodiscard]] double rounding_of(double value) const;
  /// From now on, so that they need not be inflated again.
  virtual void keep_chunks(Index /*count*/) {}

  std::string name;
  hdf5::Shape shape;
  hdf5::Shape chunk;                    ///< ones, if it is not stored in chunks
  std::vector<std::string> dimensions;  ///< empty names, if the file does not say
  Attributes attributes;
  int bytes_per_value = 8;
  bool is_integer = false;

 protected:
  virtual void read_stored(const hdf5::Slab& slab, std::span<double> values) const = 0;
};

/// It must outlive its variables.
class File {
 public:
  virtual ~File() = default;

  /// Those at the top of the file.
  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  /// Null if there is none.
  [[nodiscard]] virtual std::unique_ptr<Variable> find(const std::string& name) const = 0;
  /// In the group of `variable`, or else at the top.
  [[nodiscard]] std::unique_ptr<Variable> find_beside(const Variable& variable, const std::string& name) const;

  Attributes attributes;
};

bool is_classic(const std::filesystem::path& path);
std::unique_ptr<File> open_classic(const std::filesystem::path& path);
std::unique_ptr<File> open_hdf5(const std::filesystem::path& path);
inline std::unique_ptr<File> open(const std::filesystem::path& path) {
  return is_classic(path) ? open_classic(path) : open_hdf5(path);
}

}  // namespace freshet::detail::cf
