// What a run can write to fields.h5, besides its tracers.
#pragma once

#include <algorithm>
#include <array>

namespace freshet {

enum class Quantity {
  bed,
  depth,
  discharge_x,
  discharge_y,
  max_depth,
  max_speed,
  arrival_time,
  step_limit,
  max_level,
  max_hazard,
  peak_time,
  duration
};

enum class VariableKind { constant, in_frames, maximum };

struct OutputVariable {
  Quantity quantity;
  VariableKind kind;
  const char *name, *units, *long_name;
  bool is_on_request = false;  ///< written only if `output.variables` names it
};

inline constexpr auto output_variables = std::to_array<OutputVariable>({
    {Quantity::bed, VariableKind::constant, "bed", "m", "height of the bed"},
    {Quantity::depth, VariableKind::in_frames, "depth", "m", "water depth"},
    {Quantity::discharge_x, VariableKind::in_frames, "discharge_x", "m2 s-1", "eastward unit discharge"},
    {Quantity::discharge_y, VariableKind::in_frames, "discharge_y", "m2 s-1", "northward unit discharge"},
    {Quantity::max_depth, VariableKind::maximum, "max_depth", "m", "greatest water depth"},
    {Quantity::max_speed, VariableKind::maximum, "max_speed", "m s-1", "greatest flow speed"},
    {Quantity::arrival_time, VariableKind::maximum, "arrival_time", "s", "time at which the water arrived"},
    {Quantity::step_limit, VariableKind::maximum, "step_limit", "s", "shortest time step asked for", true},
    {Quantity::max_level, VariableKind::maximum, "max_level", "m", "highest water level", true},
    {Quantity::max_hazard, VariableKind::maximum, "max_hazard", "m2 s-1", "greatest depth times speed", true},
    {Quantity::peak_time, VariableKind::maximum, "peak_time", "s", "time of the greatest depth", true},
    {Quantity::duration, VariableKind::maximum, "duration", "s", "time under water", true},
});

constexpr const OutputVariable& variable_for(Quantity quantity) {
  return *std::find_if(output_variables.begin(), output_variables.end(),
                       [&](const OutputVariable& variable) { return variable.quantity == quantity; });
}

}  // namespace freshet
