#include "freshet/input/hdf5.hpp"

#include <algorithm>
#include <regex>

namespace freshet::hdf5 {
namespace {

/// The innermost error, cut down to the operating system's words if it has any.
std::string last_error() {
  std::string text = "HDF5 failed";
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* result) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(result) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &text);
  std::smatch system;
  return std::regex_search(text, system, std::regex("error message = '([^']*)'")) ? system.str(1) : text;
}

std::optional<Handle> open_scalar_attribute(hid_t object, const char* name) {
  if (checked(H5Aexists(object, name)) == 0) return std::nullopt;
  Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) return std::nullopt;
  return attribute;
}

}  // namespace

hid_t checked(hid_t result) {
  if (result < 0) throw Failure(last_error());
  return result;
}

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Slab slab_of(const Box& box, std::optional<Index> frame) {
  const auto size = [](Index value) { return static_cast<hsize_t>(value); };
  if (!frame) return {{size(box.first_row), size(box.first_column)}, {size(box.rows), size(box.columns)}};
  return {{size(*frame), size(box.first_row), size(box.first_column)}, {1, size(box.rows), size(box.columns)}};
}

Selection::Selection(hid_t dataset, const Slab& slab)
    : in_memory(H5Screate_simple(static_cast<int>(slab.count.size()), slab.count.data(), nullptr)),
      in_file(H5Dget_space(dataset)) {
  if (H5Sget_simple_extent_ndims(in_file) != std::ssize(slab.count)) throw Failure("a dataset has the wrong shape");
  checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, slab.start.data(), nullptr, slab.count.data(), nullptr));
}

void start() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

bool is_hdf5(const std::filesystem::path& file) {
  start();
  return H5Fis_hdf5(file.c_str()) > 0;
}

Handle open_to_read(const std::filesystem::path& file) {
  start();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_sieve_buf_size(access, 0));  // or the smallest read would take 64 kB
  return Handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access));
}

bool contains(hid_t group, const std::string& name) { return H5Lexists(group, name.c_str(), H5P_DEFAULT) > 0; }

std::vector<std::string> names_in(hid_t group) {
  std::vector<std::string> names;
  const auto append = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* result) -> herr_t {
    static_cast<std::vector<std::string>*>(result)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, append, &names));
  return names;
}

Handle open_dataset(hid_t group, const std::string& name) { return Handle(H5Dopen2(group, name.c_str(), H5P_DEFAULT)); }

Shape shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  Shape shape(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return shape;
}

std::optional<std::string> text_attribute(hid_t object, const char* name) {
  const auto attribute = open_scalar_attribute(object, name);
  if (!attribute) return std::nullopt;
  const Handle type(H5Aget_type(*attribute));
  if (H5Tget_class(type) != H5T_STRING) return std::nullopt;
  std::string text(H5Tget_size(type), '\0');
  if (H5Tis_variable_str(type) > 0) {
    char* allocated = nullptr;
    checked(H5Aread(*attribute, type, static_cast<void*>(&allocated)));
    text = allocated != nullptr ? allocated : "";
    H5free_memory(allocated);
  } else {
    checked(H5Aread(*attribute, type, text.data()));
  }
  return text.substr(0, text.find('\0'));
}

std::optional<double> number_attribute(hid_t object, const char* name) {
  const auto attribute = open_scalar_attribute(object, name);
  if (!attribute) return std::nullopt;
  double value = 0;
  checked(H5Aread(*attribute, H5T_NATIVE_DOUBLE, &value));
  return value;
}

}  // namespace freshet::hdf5
