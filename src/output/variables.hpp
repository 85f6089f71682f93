// The variables of fields.h5.
#pragma once

#include <array>

#include "freshet/solver/readings.hpp"

namespace freshet::detail {

struct Variable {
  enum Kind { constant, in_frames, maximum };

  Quantity quantity;
  Kind kind;
  const char* name;
  const char* units;
  const char* long_name;
};

inline constexpr std::array<Variable, 7> variables{{
    {Quantity::bed, Variable::constant, "bed", "m", "height of the bed"},
    {Quantity::depth, Variable::in_frames, "depth", "m", "water depth"},
    {Quantity::discharge_x, Variable::in_frames, "discharge_x", "m2 s-1", "eastward unit discharge"},
    {Quantity::discharge_y, Variable::in_frames, "discharge_y", "m2 s-1", "northward unit discharge"},
    {Quantity::max_depth, Variable::maximum, "max_depth", "m", "greatest water depth"},
    {Quantity::max_speed, Variable::maximum, "max_speed", "m s-1", "greatest flow speed"},
    {Quantity::arrival_time, Variable::maximum, "arrival_time", "s", "time at which the water arrived"},
}};

}  // namespace freshet::detail
