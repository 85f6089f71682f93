// Case files in, and out again with every default filled in.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "freshet/input/case.hpp"

namespace freshet {

/// Checks everything except the values inside fields; `read_bands` checks those.
/// Each override has the form `dotted.key=value`. Throws InputError.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The same, but the points of a lattice of particles are not listed, as no rank needs them all.
Case read_lean_case(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The same as `read_case` for text that is already in memory. `file` names it in messages and anchors its relative
/// paths.
Case parse_case(const std::string& text, const std::filesystem::path& file,
                const std::vector<std::string>& overrides = {});

/// Throws InputError, which names the key, for a case that cannot be run. The readers and `Simulation` call it.
void check_case(const Case& flood);

/// The case as JSON, which is itself a valid case file. Long tables are named, and not written out.
std::string resolved_case_json(const Case& flood);
/// Its `tuning` alone.
std::string tuning_json(const Tuning& tuning);

}  // namespace freshet
