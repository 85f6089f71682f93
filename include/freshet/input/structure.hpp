// Weirs, culverts and pumps. docs/structures.md explains every key.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "freshet/base/physics.hpp"
#include "freshet/base/range.hpp"
#include "freshet/base/series.hpp"
#include "freshet/base/shapes.hpp"

namespace freshet {

enum class StructureType { weir, culvert, pump };
inline constexpr std::array<const char*, 3> structure_type_names{"weir", "culvert", "pump"};

struct Structure {
  std::string name;
  StructureType type = StructureType::weir;
  std::string place = "Case: structures";

  // A weir.
  Shapes line;
  Series crest;
  double coefficient = 1.705;

  // A culvert or a pump, which link two places.
  std::array<Point, 2> ends;  ///< from and to
  double radius = 0;

  // A culvert.
  std::optional<double> diameter, width, height;
  std::optional<std::array<double, 2>> invert;  ///< by default the lowest bed at each end
  std::optional<double> length;                 ///< by default the distance between them
  double manning = 0.013, entry_loss = 0.5, exit_loss = 1;
  bool has_flap = false;

  // A pump.
  Series discharge;
  std::optional<double> start_level, stop_level;

  [[nodiscard]] bool is_link() const { return type != StructureType::weir; }

  /// key(name, value, allowed) for those of its type, by which it is read, checked and written out again.
  static void keys(auto& self, const auto& key) {
    constexpr Range level{-highest_ground, highest_ground}, size{1e-3, 1e3}, loss{0, 100};
    if (!self.is_link()) {
      key("line", self.line, Range{});
      key("crest", self.crest, level);
      key("coefficient", self.coefficient, Range{.least = 0, .most = 3, .includes_least = false});
      return;
    }
    key("from", self.ends[0], Range{});
    key("to", self.ends[1], Range{});
    key("radius", self.radius, Range{0, highest_ground});
    if (self.type == StructureType::pump) {
      key("discharge", self.discharge, Range{0, 1e6});
      key("start_level", self.start_level, level);
      key("stop_level", self.stop_level, level);
      return;
    }
    key("diameter", self.diameter, size);
    key("width", self.width, size);
    key("height", self.height, size);
    key("invert", self.invert, level);
    key("length", self.length, Range{.least = 0, .most = highest_ground, .includes_least = false});
    key("manning", self.manning, Range{0, 1});
    key("entry_loss", self.entry_loss, loss);
    key("exit_loss", self.exit_loss, loss);
    key("flap", self.has_flap, Range{});
  }
};

}  // namespace freshet
