// The models that a case can choose from, with the names that it calls them by.
#pragma once

#include <array>
#include <vector>

namespace freshet {

/// Rain and infiltration rates are given in mm/h.
inline constexpr double mm_per_hour = 1e-3 / 3600;
/// In mm/h.
inline constexpr double heaviest_rain = 1e7;
/// No height or depth is larger, in metres.
inline constexpr double highest_ground = 1e5;
/// No concentration is larger, so that differences stay finite in single precision.
inline constexpr double strongest_concentration = 1e20;

enum class Flux { hllc, roe };
inline constexpr std::array<const char*, 2> flux_names{"hllc", "roe"};

enum class FrictionLaw { manning, darcy_weisbach, chezy };
inline constexpr std::array<const char*, 3> friction_law_names{"manning", "darcy_weisbach", "chezy"};

enum class BoundaryType { wall, open, periodic, critical, normal, depth, level, wave, discharge, transmissive, rating };
inline constexpr std::array<const char*, 11> boundary_type_names{
    "wall", "open", "periodic", "critical", "normal", "depth", "level", "wave", "discharge", "transmissive", "rating"};

/// What a boundary's `value` stands for.
enum class BoundaryValue { none, slope, depth, level, discharge, rating };

constexpr BoundaryValue value_for(BoundaryType type) {
  switch (type) {
    case BoundaryType::normal: return BoundaryValue::slope;
    case BoundaryType::depth: return BoundaryValue::depth;
    case BoundaryType::level:
    case BoundaryType::wave: return BoundaryValue::level;
    case BoundaryType::discharge: return BoundaryValue::discharge;
    case BoundaryType::rating: return BoundaryValue::rating;
    case BoundaryType::wall:
    case BoundaryType::open:
    case BoundaryType::periodic:
    case BoundaryType::critical:
    case BoundaryType::transmissive: break;
  }
  return BoundaryValue::none;
}

enum class SoilModel { constant, horton, green_ampt, curve_number, initial_continuing };
inline constexpr std::array<const char*, 5> soil_model_names{"constant", "horton", "green_ampt", "curve_number",
                                                             "initial_continuing"};

struct SoilParameter {
  const char* key;
  double unit;  ///< in metres and seconds
  double most;
  const char* units = "mm/h";  ///< `unit` by name
  double least = 0;
};

inline std::vector<SoilParameter> parameters_of(SoilModel model) {
  switch (model) {
    case SoilModel::horton:
      return {{"initial_rate", mm_per_hour, heaviest_rain},
              {"final_rate", mm_per_hour, heaviest_rain},
              {"decay", 1, 1000, "1/s"}};
    case SoilModel::green_ampt:
      return {{"conductivity", mm_per_hour, heaviest_rain}, {"suction", 1, 100, "m"}, {"moisture_deficit", 1, 1, ""}};
    case SoilModel::curve_number: return {{"curve_number", 1, 100, "", 1}};
    case SoilModel::initial_continuing: return {{"initial", 1e-3, 1e5, "mm"}, {"rate", mm_per_hour, heaviest_rain}};
    case SoilModel::constant: break;
  }
  return {{"rate", mm_per_hour, heaviest_rain}};
}

}  // namespace freshet
