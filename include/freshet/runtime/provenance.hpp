// What this program was built from.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace freshet {

/// Such as "0.1.0 (3fa9c1e)".
std::string version();

/// Named facts about the build, in the order in which to show them.
using Facts = std::vector<std::pair<std::string, std::string>>;
Facts build_facts();

}  // namespace freshet
