// Weirs, culverts and pumps.
#include <fmt/format.h>

#include <set>

#include "sections.hpp"

namespace freshet::detail {
namespace {

/// A number that is left out keeps its default.
template <class Value>
void read_structure_key(const YamlValue& entry, Value& value, [[maybe_unused]] Range allowed,
                        [[maybe_unused]] Case& flood) {
  if constexpr (std::is_same_v<Value, Shapes>) {
    value = read_line(entry, flood);
  } else if constexpr (std::is_same_v<Value, Series>) {
    value = read_series(entry, allowed, flood);
  } else if constexpr (std::is_same_v<Value, Point>) {
    value = entry.point();
  } else if (!entry.given()) {
    return;
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = entry.yes_or_no();
  } else if constexpr (std::is_same_v<Value, decltype(Structure::invert)>) {
    const auto levels = entry.is_number() ? std::array{entry, entry} : entry.pair("[at from, at to]");
    value = {levels[0].number(allowed), levels[1].number(allowed)};
  } else {
    value = entry.number(allowed);
  }
}

}  // namespace

void read_structures(const YamlValue& entry, Case& flood) {
  std::set<std::string> names;
  for (const YamlValue& item : entry.items()) {
    if (!item.is_map()) item.expected("a structure, such as {name: levee, type: weir, line: levee.gpkg, crest: 4}");
    Structure structure;
    structure.place = item.place();
    structure.name = item["name"].given() ? item["name"].text() : fmt::format("structure_{}", names.size());
    naming(structure, [&] {
      if (!names.insert(structure.name).second)
        item["name"].fail("this name is taken", "Give each structure a name of its own.");
      structure.type = item["type"].choice<StructureType>(structure_type_names);
      std::vector<std::string> known{"name", "type"};
      Structure::keys(structure, [&](const char* key, auto& /*value*/, Range /*allowed*/) { known.emplace_back(key); });
      item.allow_keys(known);
      Structure::keys(structure, [&](const char* key, auto& value, Range allowed) {
        read_structure_key(item[key], value, allowed, flood);
      });
    });
    flood.structures.push_back(structure);
  }
}

}  // namespace freshet::detail
