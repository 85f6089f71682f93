// What the dimensions of a variable mean, and where on the earth it lies.
#pragma once

#include "file.hpp"

namespace freshet::detail::cf {

enum class Role { unknown, time, y, x };

/// By its `axis`, `standard_name`, `units` or name.
Role role_of(const Variable& coordinate);
bool is_in_degrees(const Variable& coordinate);

struct Dimension {
  std::size_t place = 0;  ///< among the variable's
  Index length = 0;
  Role role = Role::unknown;
  std::unique_ptr<Variable> values;  ///< null if it has none
  std::unique_ptr<Variable> bounds;  ///< likewise
};

/// With its own coordinates or, if it has none, those that are called `usual_name`.
Dimension dimension_of(const File& file, const Variable& variable, std::size_t place, const std::string& usual_name);
/// Gives the dimension these coordinates, and their bounds.
void set_coordinates(const File& file, Dimension& dimension, std::unique_ptr<Variable> values);
/// Those that its attribute `coordinates` names.
std::vector<std::unique_ptr<Variable>> auxiliary_coordinates(const File& file, const Variable& variable);

struct Mapping {
  std::string crs_wkt;
  std::string trouble;  ///< why that is empty, although the variable declares one
};
Mapping mapping_of(const File& file, const Variable& variable);

/// What turns the coordinates into the unit of the CRS, which is the metre if there is none. Throws InputError.
double factor_to_map(const Variable& coordinate, const std::string& crs_wkt, const std::string& place);

}  // namespace freshet::detail::cf
