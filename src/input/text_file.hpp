// Opening the text files that users give us.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace freshet::detail {

std::ifstream open_for_reading(const std::filesystem::path& file);

/// All of a small UTF-8 file, without its byte-order mark and with plain line ends.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace freshet::detail
