// Classic netCDF, through the netCDF library.
#include <netcdf.h>

#include <array>
#include <numeric>

#include "file.hpp"

namespace freshet::detail::cf {
namespace {

void checked(int status) {
  if (status != NC_NOERR) throw hdf5::Failure(nc_strerror(status));
}

using Name = std::array<char, NC_MAX_NAME + 1>;

bool holds_integers(nc_type type) { return type != NC_FLOAT && type != NC_DOUBLE; }

std::size_t bytes_of(int file, nc_type type) {
  std::size_t bytes = 0;
  checked(nc_inq_type(file, type, nullptr, &bytes));
  return bytes;
}

/// The header holds each name with its length and two more words, or more, and pads all to four bytes.
Index bytes_in_header(const std::string& name, int words, std::size_t more = 0) {
  return round_up(std::ssize(name), 4) + Index{4} * (1 + words) + round_up(static_cast<Index>(more), 4);
}

Attributes attributes_of(int file, int variable, Index& bytes) {
  int count = 0;
  checked(nc_inq_varnatts(file, variable, &count));
  Attributes attributes;
  for (int n = 0; n < count; ++n) {
    Name name{};
    nc_type type = NC_NAT;
    std::size_t length = 0;
    checked(nc_inq_attname(file, variable, n, name.data()));
    checked(nc_inq_att(file, variable, name.data(), &type, &length));
    bytes += bytes_in_header(name.data(), 2, length * bytes_of(file, type));
    Attribute& attribute = attributes[name.data()];
    attribute.is_integer = holds_integers(type);
    if (type == NC_CHAR) {
      std::vector<char> text(length + 1);
      checked(nc_get_att_text(file, variable, name.data(), text.data()));
      attribute.text = text.data();
    } else {
      attribute.numbers.resize(length);
      checked(nc_get_att_double(file, variable, name.data(), attribute.numbers.data()));
    }
  }
  return attributes;
}

class ClassicVariable final : public Variable {
 public:
  ClassicVariable(int file, int number) : file_(file), number_(number) {
    Name text{};
    nc_type type = NC_NAT;
    int rank = 0;
    std::array<int, NC_MAX_VAR_DIMS> ids{};
    checked(nc_inq_var(file, number, text.data(), &type, &rank, ids.data(), nullptr));
    name = text.data();
    for (int n = 0; n < rank; ++n) {
      std::size_t length = 0;
      checked(nc_inq_dim(file, ids.at(n), text.data(), &length));
      shape.push_back(length);
      dimensions.emplace_back(text.data());
    }
    chunk.assign(rank, 1);
    bytes_per_value = static_cast<int>(bytes_of(file, type));
    is_integer = holds_integers(type);
    least_bytes =
        bytes_in_header(name, 6 + rank) +
        static_cast<Index>(std::accumulate(shape.begin(), shape.end(), hsize_t(bytes_per_value), std::multiplies()));
    attributes = attributes_of(file, number, least_bytes);
  }

  Index least_bytes = 0;  ///< that it takes in the file

 private:
  void read_stored(const hdf5::Slab& slab, std::span<double> values) const override {
    const std::vector<std::size_t> start(slab.start.begin(), slab.start.end());
    const std::vector<std::size_t> count(slab.count.begin(), slab.count.end());
    checked(nc_get_vara_double(file_, number_, start.data(), count.data(), values.data()));
  }

  int file_;
  int number_;
};

class ClassicFile final : public File {
 public:
  explicit ClassicFile(const std::filesystem::path& path) {
    // A relative path might be taken for a URL.
    checked(nc_open(std::filesystem::canonical(path).c_str(), NC_NOWRITE, &file_));
  }
  ~ClassicFile() override { nc_close(file_); }
  ClassicFile(const ClassicFile&) = delete;
  ClassicFile& operator=(const ClassicFile&) = delete;

  /// Returns the least size that the file can have.
  Index read_header() {
    int dimensions = 0;
    int variables = 0;
    checked(nc_inq(file_, &dimensions, &variables, nullptr, nullptr));
    Index bytes = bytes_in_header("CDF", 6) + dimensions * bytes_in_header("x", 1);
    attributes = attributes_of(file_, NC_GLOBAL, bytes);
    for (int n = 0; n < variables; ++n) {
      const ClassicVariable variable(file_, n);
      names_.push_back(variable.name);
      bytes += variable.least_bytes;
    }
    return bytes;
  }

  [[nodiscard]] std::vector<std::string> names() const override { return names_; }

  [[nodiscard]] std::unique_ptr<Variable> find(const std::string& name) const override {
    int number = 0;
    if (nc_inq_varid(file_, name.c_str(), &number) != NC_NOERR) return nullptr;
    return std::make_unique<ClassicVariable>(file_, number);
  }

 private:
  int file_ = 0;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<File> open_classic(const std::filesystem::path& path) {
  auto file = std::make_unique<ClassicFile>(path);
  // The library would read zeros beyond the end.
  if (file->read_header() > static_cast<Index>(std::filesystem::file_size(path))) throw hdf5::Failure("truncated file");
  return file;
}

}  // namespace freshet::detail::cf
