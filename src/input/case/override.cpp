// The --set option.
#include <fmt/format.h>

#include <charconv>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "yaml_text.hpp"
#include "yaml_value.hpp"

namespace freshet::detail {
namespace {

constexpr const char* example = "Write it like time.end=600.";

/// The item that the path starts with, by its number or its name, and how much of the path that takes.
std::pair<std::size_t, std::size_t> item_named(const YAML::Node& list, std::string_view path,
                                               const std::string& place) {
  const std::string_view first = path.substr(0, path.find('.'));
  std::size_t index = list.size();
  const auto* const end = std::from_chars(first.data(), first.data() + first.size(), index).ptr;
  if (index < list.size() && end == first.data() + first.size()) return {index, first.size()};
  std::vector<std::string> names;
  std::pair<std::size_t, std::size_t> longest;  // A name may have dots in it.
  for (std::size_t n = 0; n < list.size(); ++n) {
    const auto name = find_member(list[n], "name");
    if (!name || !name->second.IsScalar()) continue;
    const std::string& text = names.emplace_back(name->second.Scalar());
    if (text.size() > longest.second && (path == text || path.starts_with(text + "."))) longest = {n, text.size()};
  }
  if (longest.second > 0) return longest;
  throw InputError(place, fmt::format("a list of {} has no item {}", list.size(), in_quotes(first)),
                   names.empty() ? "Count items from 0, or set the whole list."
                                 : "Count items from 0, or name one. " + suggest(std::string(first), names));
}

/// A copy of `node` with `value` at `path`. Copying leaves alone whatever shares the node through a YAML alias.
/// `key` gains that path, with numbers for the names of items.
YAML::Node with_value(const YAML::Node& node, std::string_view path, const YAML::Node& value, const std::string& place,
                      std::string& key) {
  const std::string name(path.substr(0, path.find('.')));
  if (name.empty()) throw InputError(place, "a part of the key is empty", example);
  const auto [index, length] =
      node.IsSequence() ? item_named(node, path, place) : std::pair(std::size_t{0}, name.size());
  key += (key.empty() ? "" : ".") + (node.IsSequence() ? std::to_string(index) : name);
  const auto replacement = [&, length = length](const YAML::Node& old) {
    return length == path.size() ? value : with_value(old, path.substr(length + 1), value, place, key);
  };

  YAML::Node copy;
  if (node.IsSequence()) {
    for (std::size_t n = 0; n < node.size(); ++n) copy.push_back(n == index ? replacement(node[n]) : node[n]);
    return copy;
  }
  const auto found = find_member(node, name);
  if (node.IsMap()) {
    for (const auto& item : node)
      copy.force_insert(item.first, found && item.first.is(found->first) ? replacement(item.second) : item.second);
  }
  // A field that is a bare number or file can be scaled too.
  if (node.IsScalar() && lower_case(name) == "scale")
    copy.force_insert(parse_number(node.Scalar()) ? "value" : "raster", node);
  if (!found) copy.force_insert(name, replacement(YAML::Node()));
  return copy;
}

}  // namespace

std::string apply_override(YAML::Node& root, const std::string& assignment) {
  std::string place = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError(place, "there is no '='", example);
  std::string key(trimmed(std::string_view(assignment).substr(0, equals)));
  if (static_cast<std::size_t>(std::count(key.begin(), key.end(), '.')) >= limits::yaml_depth)
    throw InputError(place, fmt::format("the key has more than {} parts", limits::yaml_depth), example);
  const YAML::Node value = load_yaml(assignment.substr(equals + 1), [&](int /*line*/) { return place; });
  std::string numbered;
  root.reset(with_value(root, key, value, place, numbered));
  return numbered;
}

}  // namespace freshet::detail
