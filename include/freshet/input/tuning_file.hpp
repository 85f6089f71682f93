// tuning.yaml: the knobs that suit one device.
#pragma once

#include <filesystem>

#include "freshet/input/case.hpp"

namespace freshet {

/// What knobs were found on, or are to be used on.
struct TuningTarget {
  std::string device;      ///< the backend and the model
  int threads = 1;         ///< on each rank
  bool takes_any = false;  ///< knobs from elsewhere are used as they are
};

/// Fills in the knobs that the case leaves open. Those that do not suit `here` are left out, with a warning in the
/// case. Throws InputError.
void apply_tuning_file(const std::filesystem::path& file, const TuningTarget& here, Case& flood);

/// `remark` is one line for people.
std::string tuning_file_text(const Tuning& tuning, const TuningTarget& target, const std::string& remark);

/// How every such text starts.
inline constexpr const char* tuning_file_heading = "# Freshet tuning";

}  // namespace freshet
