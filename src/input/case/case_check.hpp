// The rules that hold for every case, whether it was read or filled in by a program.
#pragma once

#include <functional>

#include "freshet/input/case.hpp"
#include "limits.hpp"

namespace freshet::detail {

// The reader applies these as it goes, to name the line of a table.
inline constexpr Range allowed_rain{0, heaviest_rain};
inline constexpr Range allowed_discharge{-1e10, 1e10};
inline constexpr Range allowed_jet_depth{1e-5, highest_ground};
inline constexpr Range allowed_concentration{-strongest_concentration, strongest_concentration};
Range allowed_value(BoundaryType type);

/// `place_of` says where a key, such as `boundaries.0.type`, was given.
void check_case(const Case& flood, const std::function<std::string(const std::string& key)>& place_of);

/// Puts the structure's name before any complaint that `work` makes.
void naming(const Structure& structure, const std::function<void()>& work);

}  // namespace freshet::detail
