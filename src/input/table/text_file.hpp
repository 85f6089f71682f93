// Opening the text files that users give us.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

#include "limits.hpp"

namespace freshet::detail {

std::ifstream open_for_reading(const std::filesystem::path& file, bool is_buffered = true);

void for_each_block(const std::filesystem::path& file, std::size_t most_bytes,
                    const std::function<void(std::string_view)>& use);

/// All of a small UTF-8 file, without its byte-order mark and with plain line ends.
std::string read_text_file(const std::filesystem::path& file, std::size_t most_bytes = limits::text_bytes);

/// Throws if `bytes`, which come from `file`, cannot be UTF-8 text.
void require_text(const std::filesystem::path& file, std::string_view bytes);

}  // namespace freshet::detail
