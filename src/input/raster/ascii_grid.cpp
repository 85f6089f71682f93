// ESRI ASCII grids. The file is streamed, and only the values inside the window are converted.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <map>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "raster_formats.hpp"
#include "word_stream.hpp"

namespace freshet::detail {
namespace {

const std::vector<std::string> header_keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                           "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

constexpr const char* truncated_cure =
    "If it is truncated, copy it again; otherwise correct ncols and nrows, and put blanks between the values.";

bool is_header_key(std::string_view word) {
  return std::find(header_keys.begin(), header_keys.end(), lower_case(word)) != header_keys.end();
}

std::string crs_beside(std::filesystem::path file) {
  for (const char* extension : {".prj", ".PRJ"}) {
    std::error_code ignored;
    if (std::filesystem::exists(file.replace_extension(extension), ignored)) {
      return std::string(trimmed(read_text_file(file)));
    }
  }
  return "";
}

class AsciiGrid final : public RasterFile, public TextRaster {
 public:
  explicit AsciiGrid(const std::filesystem::path& file) : file_(file), words_(file) {
    require_text(file, words_.peek());
    read_header();
    first_value_ = words_.offset();
    grid_.columns = cell_count("ncols");
    grid_.rows = cell_count("nrows");
    const bool has_two_sizes = header_.contains("dx") || header_.contains("dy");
    grid_.cell_size = cell_length(has_two_sizes ? "dx" : "cellsize");
    shape_.height = cell_length(has_two_sizes ? "dy" : "cellsize");
    grid_.origin = {corner("xll"), corner("yll")};
    grid_.crs_wkt = crs_beside(file);
    name_for_gdal = shell_word(file);
    if (header_.contains("nodata_value")) no_data_ = header_.at("nodata_value").value;

    // A value and its separator take two bytes or more, so a wild header is caught before memory is asked for.
    if (const std::uintmax_t bytes = std::filesystem::file_size(file);
        bytes / 2 < static_cast<std::uintmax_t>(grid_.box().cells())) {
      throw InputError(required("ncols").place,
                       fmt::format("{} x {} values cannot fit in a file of {} bytes", grid_.columns, grid_.rows, bytes),
                       truncated_cure);
    }
  }

  void read(const Box& window, std::span<double> values) override {
    for (Index j = window.end_row() - 1; j >= window.first_row; --j) {
      skip_to((grid_.rows - 1 - j) * grid_.columns + window.first_column);
      for (double& value : values.subspan((j - window.first_row) * window.columns, window.columns))
        value = take_value();
    }
    if (position_ == grid_.box().cells() && !words_.peek().empty()) {
      throw InputError(
          place(),
          fmt::format("there are more values than the {} x {} that the header promises", grid_.columns, grid_.rows),
          "Correct ncols and nrows, or remove the extra values.");
    }
  }

  [[nodiscard]] Part read_part(int part, int count) const override {
    const auto bytes = static_cast<Index>(std::filesystem::file_size(file_)) - first_value_;
    const auto start_of = [&](Index n) { return first_value_ + n * divide_rounding_up(bytes, count); };
    // A word that reaches into this part from the one before belongs to that.
    WordStream words(file_, start_of(part) - 1);
    if (!words.peek().empty() && words.offset() < start_of(part)) words.take();
    Part result;
    while (!words.peek().empty() && words.offset() < start_of(part + 1)) {
      const auto value = value_of(words.take());
      result.values.push_back(value.value_or(0));
      result.is_clean = result.is_clean && value;
    }
    return result;
  }

 private:
  struct HeaderLine {
    double value = 0;
    std::string place;
  };

  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", file_.string(), words_.line()); }

  void read_header() {
    header_.clear();
    while (!words_.peek().empty() && std::isalpha(static_cast<unsigned char>(words_.peek().front())) != 0 &&
           !parse_number(words_.peek())) {
      const std::string key = lower_case(words_.take());
      const std::string key_place = place();
      if (!is_header_key(key))
        throw InputError(key_place, "unknown header key " + in_quotes(key), suggest(key, header_keys));
      const Index line = words_.line();
      const auto value = parse_number_with_any_decimal_mark(words_.take());
      if (!value || words_.line() != line)
        throw InputError(key_place, key + " is not followed by a number", "Give it one.");
      if (!header_.emplace(key, HeaderLine{*value, key_place}).second) {
        throw InputError(key_place, key + " is given twice", "Remove one.");
      }
    }
  }

  [[nodiscard]] const HeaderLine& required(const std::string& key) const {
    const auto found = header_.find(key);
    if (found == header_.end()) {
      throw InputError(place(), "the header has no " + key,
                       "An ESRI ASCII grid starts with ncols, nrows, xllcorner, yllcorner and cellsize.");
    }
    if (!std::isfinite(found->second.value))
      throw InputError(found->second.place, key + " is not finite", "Correct it.");
    return found->second;
  }

  [[nodiscard]] Index cell_count(const std::string& key) const {
    const auto& [count, where] = required(key);
    if (count < 1 || count > static_cast<double>(Grid::most_cells_per_side) || count != std::floor(count)) {
      throw InputError(where, fmt::format("{} is {}", key, count),
                       fmt::format("Give a whole number from 1 to {}.", Grid::most_cells_per_side));
    }
    return static_cast<Index>(count);
  }

  [[nodiscard]] double cell_length(const std::string& key) const {
    const auto& [length, where] = required(key);
    if (length <= 0) throw InputError(where, fmt::format("{} is {}", key, length), "Give a length above 0.");
    return length;
  }

  [[nodiscard]] double corner(const std::string& prefix) const {
    return header_.contains(prefix + "center") ? required(prefix + "center").value - grid_.cell_size / 2
                                               : required(prefix + "corner").value;
  }

  std::string_view take_word() {
    const std::string_view word = words_.take();
    if (word.empty()) {
      throw InputError(place(),
                       fmt::format("the file ends after {} of the {} x {} values that the header promises", position_,
                                   grid_.columns, grid_.rows),
                       truncated_cure);
    }
    ++position_;
    return word;
  }

  [[nodiscard]] std::optional<double> value_of(std::string_view word) const {
    const auto value = parse_number_with_any_decimal_mark(word);
    return value && is_no_data(*value, no_data_) ? std::numeric_limits<double>::quiet_NaN() : value;
  }

  double take_value() {
    const std::string_view word = take_word();
    const auto value = value_of(word);
    if (!value) throw InputError(place(), in_quotes(word) + " is not a number", "Give a number, or the no-data value.");
    return *value;
  }

  void skip_to(Index position) {
    if (position < position_) {
      words_ = WordStream(file_);
      position_ = 0;
      read_header();
    }
    while (position_ < position) take_word();
  }

  std::filesystem::path file_;
  WordStream words_;
  std::map<std::string, HeaderLine> header_;
  double no_data_ = -9999;  // the format's default
  Index first_value_ = 0;   // its offset in the file
  Index position_ = 0;      // how many values have been passed
};

}  // namespace

bool looks_like_ascii_grid(const std::filesystem::path& file) {
  if (lower_case(file.extension().string()) == ".asc") return true;
  std::error_code ignored;
  return !std::filesystem::is_directory(file, ignored) && is_header_key(WordStream(file).peek());
}

std::unique_ptr<RasterFile> open_ascii_grid(const std::filesystem::path& file) {
  return std::make_unique<AsciiGrid>(file);
}

}  // namespace freshet::detail
