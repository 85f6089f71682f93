// The variables of fields.h5.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "freshet/solver/results.hpp"

namespace freshet::detail {

struct Variable {
  std::string name;
  VariableKind kind;
  std::variant<Quantity, int> shows;  ///< or the number of a tracer
  std::string units;                  ///< empty if they are the user's own
  std::string long_name;

  [[nodiscard]] Values values_at(double time, const Results& results, Values spare) const {
    if (const int* tracer = std::get_if<int>(&shows)) return results.concentration(*tracer, time, std::move(spare));
    return results.field(std::get<Quantity>(shows), time, std::move(spare));
  }
};

/// Those that the case asks for.
inline std::vector<Variable> variables_of(const Case& flood) {
  std::vector<Variable> variables;
  variables.reserve(output_variables.size() + flood.tracers.size());
  for (const OutputVariable& each : output_variables) {
    if (flood.writes(each)) variables.push_back({each.name, each.kind, each.quantity, each.units, each.long_name});
  }
  for (int n = 0; n < std::ssize(flood.tracers); ++n) {
    const std::string& name = flood.tracers[n].name;
    if (flood.output.writes(name))
      variables.push_back({name, VariableKind::in_frames, n, "", "concentration of " + name});
  }
  return variables;
}

}  // namespace freshet::detail
