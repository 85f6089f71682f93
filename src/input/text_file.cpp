#include "text_file.hpp"

#include <fmt/format.h>

#include <array>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"

namespace freshet::detail {

std::ifstream open_for_reading(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) throw InputError(file.string(), "this is a folder", "Name a file.");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw InputError(file.string(), "cannot be read: " + last_system_error(), "Check the path and its permissions.");
  }
  return stream;
}

std::string read_text_file(const std::filesystem::path& file) {
  constexpr std::size_t largest = 256'000'000;
  std::ifstream stream = open_for_reading(file);
  std::string text;
  std::array<char, 65536> block{};
  char previous = ' ';
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    for (const char letter : std::string_view(block.data(), static_cast<std::size_t>(stream.gcount()))) {
      if (letter == '\0')
        throw InputError(file.string(), "this is binary or UTF-16, not text", "Save it as UTF-8 text.");
      if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
      previous = letter;
    }
    if (text.size() > largest) {
      throw InputError(file.string(), fmt::format("it is larger than {}", format_bytes(largest)),
                       "Check that it is the file you meant.");
    }
  }
  return std::string(without_byte_order_mark(text));
}

}  // namespace freshet::detail
