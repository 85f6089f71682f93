#include "yaml_text.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "limits.hpp"

namespace freshet::detail {
namespace {

[[noreturn]] void refuse_nesting(const std::string& place) {
  throw InputError(place, fmt::format("lists and maps are nested beyond the limit of {}", limits::yaml_depth),
                   "Check the brackets and the indentation.");
}

[[noreturn]] void refuse_long_list(const std::string& place, std::size_t most) {
  throw InputError(place, fmt::format("this list is too long: the limit is {}", most),
                   "Give fewer, or move them to a CSV file.");
}

/// yaml-cpp stores all that follows an open bracket before it reports the bracket, which can take a gigabyte.
void refuse_runaway_brackets(std::string_view text, const PlaceOfLine& place_of) {
  constexpr std::size_t more_than_comments_leave_open = 10'000;
  constexpr std::size_t key_and_blanks = 12;
  std::vector<std::size_t> commas_left;  // in each bracket that is open
  int line = 1;
  for (std::size_t n = 0; n < text.size(); ++n) {
    if (text[n] == '\n') ++line;
    if (text[n] == '[' || text[n] == '{') {
      // Only a list of pairs may be long, and a polygon's not even then.
      const std::size_t next = text.find_first_not_of(" \t\n", n + 1);
      const bool holds_pairs = next != std::string_view::npos && (text[next] == '[' || text[next] == '#');
      const std::string_view before = text.substr(0, n).substr(n - std::min(n, key_and_blanks));
      const bool is_polygon = before.find("polygon") != std::string_view::npos;
      commas_left.push_back(holds_pairs && !is_polygon ? limits::yaml_bytes : limits::outline_points);
      if (commas_left.size() > more_than_comments_leave_open) refuse_nesting(place_of(line));
    }
    if (commas_left.empty()) continue;
    if (text[n] == ']' || text[n] == '}') commas_left.pop_back();
    if (text[n] == ',' && commas_left.back()-- == 0) refuse_long_list(place_of(line), limits::outline_points);
  }
}

/// Follows the parser without building anything, and stops it at the first limit that is passed.
class Measure final : public YAML::EventHandler {
 public:
  explicit Measure(const PlaceOfLine& place_of) : place_of_(place_of) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp 0.7 finds no end of empty documents in a stray comma.
    if (++documents_ > 2) refuse_second_document(mark);
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!open_.empty()) OnScalar(mark, "", anchor, "");  // a closing --- leaves an empty document, which is harmless
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // One that is not finished yet holds itself, and so has no end.
    add(mark, sizes_.contains(anchor) ? sizes_.at(anchor) : limits::yaml_bytes);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    count_item(mark, limits::gauges);
    if (!open_.empty() && !open_.back().is_list && open_.back().items % 2 == 1) open_.back().key = lower_case(value);
    add(mark, sizes_[anchor] = value.size() + 1);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    const auto is_outline = [](const Collection& above) { return above.key == "polygon" || above.key == "lines"; };
    // Only the size of the file limits a series.
    count_item(mark, std::ranges::any_of(open_, is_outline) ? limits::outline_points : limits::yaml_bytes);
    open(mark, anchor, true);
  }
  void OnSequenceEnd() override {
    sizes_[open_.back().anchor] = bytes_ - open_.back().bytes_before;
    open_.pop_back();
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    count_item(mark, limits::gauges);
    open(mark, anchor, false);
  }
  void OnMapEnd() override { OnSequenceEnd(); }

 private:
  struct Collection {
    YAML::anchor_t anchor;
    std::size_t bytes_before;
    bool is_list;
    std::size_t items = 0;  ///< keys too
    std::string key{};      ///< the latest
  };

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, bool is_list) {
    if (open_.size() == limits::yaml_depth) refuse_nesting(place_of_(mark.line + 1));
    open_.push_back({anchor, bytes_, is_list});
    add(mark, 1);
  }

  /// The readers have tighter limits, but only once the whole document is in memory.
  void count_item(const YAML::Mark& mark, std::size_t most) {
    if (open_.empty()) return;
    const bool is_section = open_.size() == 2 && !open_.front().is_list && open_.back().is_list;
    if (is_section) most = limits::items;
    if (++open_.back().items > most) refuse_long_list(place_of_(mark.line + 1), most);
  }

  [[noreturn]] void refuse_second_document(const YAML::Mark& mark) const {
    throw InputError(place_of_(mark.line + 1), "a second YAML document starts here, or a stray comma stands here",
                     "Keep one document to a file.");
  }

  void add(const YAML::Mark& mark, std::size_t bytes) {
    if (documents_ > 1) refuse_second_document(mark);
    bytes_ += bytes;
    if (bytes_ <= limits::yaml_bytes) return;
    throw InputError(
        place_of_(mark.line + 1),
        fmt::format("with its aliases written out, this passes the limit of {}", format_bytes(limits::yaml_bytes)),
        "Move long lists to CSV files, and let no alias hold itself.");
  }

  const PlaceOfLine& place_of_;
  int documents_ = 0;
  std::size_t bytes_ = 0;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, std::size_t> sizes_;
};

/// Text from a web page has no-break spaces, and some editors indent with tabs. YAML takes neither for a blank.
std::string with_plain_blanks(const std::string& text, const PlaceOfLine& place_of) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  std::istringstream lines(text);
  std::string plain;
  char indent = 0;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::string spaced;
    for (std::string_view rest = line; !rest.empty();) {
      const bool is_space = rest.starts_with(no_break_space);
      spaced += is_space ? ' ' : rest.front();
      rest.remove_prefix(is_space ? no_break_space.size() : 1);
    }
    const std::string_view content = trimmed(spaced);
    if (!content.empty() && !content.starts_with('#') && content.data() != spaced.data()) {
      if (indent == 0) indent = spaced.front();
      if (spaced.front() != indent)
        throw InputError(place_of(number), "some lines are indented with tabs and some with spaces", "Use spaces.");
    }
    // A tab is as wide as "- ", so that the keys of an item line up.
    const std::size_t tabs = std::min(spaced.find_first_not_of('\t'), spaced.size());
    plain.append(2 * tabs, ' ').append(spaced, tabs).append(1, '\n');
  }
  return plain;
}

}  // namespace

YAML::Node load_yaml(const std::string& text, const PlaceOfLine& place_of) {
  refuse_runaway_brackets(text, place_of);
  const std::string plain = with_plain_blanks(text, place_of);
  try {
    // Without the dashes, JSON might be one long key, and the parser would store it whole.
    std::istringstream stream(plain.starts_with('{') ? "--- " + plain : plain);
    YAML::Parser parser(stream);
    Measure measure(place_of);
    while (parser.HandleNextDocument(measure)) continue;
    return YAML::Load(plain);
  } catch (const YAML::Exception& error) {
    throw InputError(place_of(error.mark.line + 1), "this is not valid YAML: " + error.msg,
                     "Check the brackets, quotes and indentation up to here, and start a title with #.");
  }
}

std::optional<YamlMember> find_member(const YAML::Node& map, const std::string& key) {
  std::optional<YamlMember> found;
  if (!map.IsMap()) return found;
  for (const auto& member : map) {
    if (member.first.Scalar() == key) return YamlMember(member.first, member.second);
    if (!found && lower_case(member.first.Scalar()) == lower_case(key)) found.emplace(member.first, member.second);
  }
  return found;
}

}  // namespace freshet::detail
