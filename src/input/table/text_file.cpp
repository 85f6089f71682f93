#include "text_file.hpp"

#include <fmt/format.h>

#include <array>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"

namespace freshet::detail {

std::ifstream open_for_reading(const std::filesystem::path& file, bool is_buffered) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) throw InputError(file.string(), "this is a folder", "Name a file.");
  std::ifstream stream;
  if (!is_buffered) stream.rdbuf()->pubsetbuf(nullptr, 0);
  stream.open(file, std::ios::binary);
  if (!stream) {
    throw InputError(file.string(), "cannot be read: " + last_system_error(), "Check the path and its permissions.");
  }
  return stream;
}

void for_each_block(const std::filesystem::path& file, std::size_t most_bytes,
                    const std::function<void(std::string_view)>& use) {
  std::ifstream stream = open_for_reading(file);
  const auto require_room_for = [&](std::uintmax_t bytes) {
    if (bytes <= most_bytes) return;
    throw InputError(file.string(),
                     fmt::format("it is larger than the limit of {}", format_bytes(static_cast<double>(most_bytes))),
                     "Check that it is the file you meant.");
  };
  // A pipe has no size until it has been read.
  if (std::filesystem::is_regular_file(file)) require_room_for(std::filesystem::file_size(file));
  std::array<char, 65536> buffer{};
  for (std::size_t bytes = 0; stream.read(buffer.data(), buffer.size()).gcount() > 0;) {
    const std::string_view block(buffer.data(), static_cast<std::size_t>(stream.gcount()));
    require_text(file, block);
    require_room_for(bytes += block.size());
    use(block);
  }
}

std::string read_text_file(const std::filesystem::path& file, std::size_t most_bytes) {
  std::string text;
  char previous = ' ';
  for_each_block(file, most_bytes, [&](std::string_view block) {
    for (const char letter : block) {
      if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
      previous = letter;
    }
  });
  return std::string(without_byte_order_mark(text));
}

void require_text(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos)
    throw InputError(file.string(), "it holds NUL bytes, so it is binary or UTF-16", "Save it as UTF-8 text.");
}

}  // namespace freshet::detail
