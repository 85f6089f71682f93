// How CF stores values: scaled, shifted, and with several ways to mark those that are missing.
#include "file.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <numeric>
#include <sstream>

#include "freshet/base/range.hpp"
#include "freshet/base/text.hpp"

namespace freshet::detail::cf {
namespace {

class Packing {
 public:
  explicit Packing(const Variable& variable) : attributes_(variable.attributes) {
    if (variable.is_integer && lower_case(attributes_.text("_Unsigned")) == "true")
      wrap_ = std::ldexp(1, 8 * variable.bytes_per_value);
    for (const char* name : {"_FillValue", "missing_value"}) {
      for (const double marker : attributes_.numbers(name)) markers_.push_back(static_cast<float>(as_meant(marker)));
    }
    for (const std::string name : {"valid_min", "valid_max", "valid_range"}) {
      const std::vector<double> ends = attributes_.numbers(name);
      if (ends.empty()) continue;
      // Limits of another type than the stored one are meant for the unpacked values.
      const bool is_stored = !variable.is_integer || attributes_.at(name).is_integer;
      const auto limit = [&](double end) { return static_cast<float>(is_stored ? as_meant(end) : end); };
      Range& valid = is_stored ? valid_stored_ : valid_unpacked_;
      if (name != "valid_max") valid.least = limit(ends.front());
      if (name != "valid_min") valid.most = limit(ends.back());
    }
    if (!attributes_.contains("_FillValue")) markers_.push_back(never_written);
  }

  [[nodiscard]] double unpacked(double stored) const {
    stored = as_meant(stored);
    const double value = stored * scale_ + offset_;
    // Markers and limits are often in double beside values in single precision, or the other way round.
    const bool is_valid = valid_stored_.contains(static_cast<float>(stored)) &&
                          valid_unpacked_.contains(static_cast<float>(value)) &&
                          std::ranges::count(markers_, static_cast<float>(stored)) == 0;
    return is_valid ? value : std::nan("");
  }

  [[nodiscard]] double scale() const { return scale_; }

 private:
  static constexpr float never_written = 9.969209968386869e36F;  // netCDF's default

  [[nodiscard]] double as_meant(double stored) const { return stored < 0 ? stored + wrap_ : stored; }
  [[nodiscard]] double number(const std::string& name, double otherwise) const {
    const std::vector<double> numbers = attributes_.numbers(name);
    return numbers.empty() ? otherwise : numbers.front();
  }

  const Attributes& attributes_;
  double scale_ = number("scale_factor", 1);
  double offset_ = number("add_offset", 0);
  double wrap_ = 0;
  std::vector<float> markers_;
  Range valid_stored_, valid_unpacked_;
};

}  // namespace

std::string Attributes::text(const std::string& name) const {
  return contains(name) ? std::string(trimmed(at(name).text)) : "";
}

std::vector<std::string> Attributes::words(const std::string& name) const {
  std::istringstream stream(text(name));
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<double> Attributes::numbers(const std::string& name) const {
  if (const auto written_out = parse_number(text(name))) return {*written_out};
  return contains(name) ? at(name).numbers : std::vector<double>();
}

std::vector<double> Variable::read(const hdf5::Slab& slab) const {
  std::vector<double> values(std::accumulate(slab.count.begin(), slab.count.end(), hsize_t{1}, std::multiplies()));
  if (!values.empty()) read_stored(slab, values);
  const Packing packing(*this);
  for (double& value : values) value = packing.unpacked(value);
  return values;
}

double Variable::rounding_of(double value) const {
  if (is_integer && attributes.contains("scale_factor")) return std::abs(Packing(*this).scale());
  const bool is_single = !is_integer && bytes_per_value < 8;
  return std::abs(value) *
         (is_single ? std::numeric_limits<float>::epsilon() / 2 : 2 * std::numeric_limits<double>::epsilon());
}

std::unique_ptr<Variable> File::find_beside(const Variable& variable, const std::string& name) const {
  if (name.empty()) return nullptr;
  auto found = find((std::filesystem::path(variable.name).parent_path() / name).lexically_normal().string());
  return found ? std::move(found) : find(name);
}

bool is_classic(const std::filesystem::path& path) {
  std::string start(4, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "CDF\1" || start == "CDF\2" || start == "CDF\5";
}

}  // namespace freshet::detail::cf
