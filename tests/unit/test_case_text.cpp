#include <cctype>

#include "input_files.hpp"

using namespace freshet;

namespace {

Case parsed(const std::string& text) { return parse_case(text, "case.yaml"); }

/// A dot stands for a decimal mark, a tilde for a blank, and a bar for an indent.
const std::string pattern = R"(domain:
|bed:~0.25
|cells:~[12,~8]
|cell_size:~1.5
boundaries:
|-~side:~west
||type:~level
||value:~-0.5
time:
|start:~2024-02-01~10:00
|end:~2024-02-01T10:01
parallel:~{ranks:~auto,~overlap:~auto}
)";

std::string as_typed(Dice& dice) {
  const std::string indent = dice.coin() ? "\t" : "  ";
  std::string text = dice.coin() ? "\xEF\xBB\xBF" : "";
  for (const char letter : pattern) {
    if (letter == '|') {
      text += indent;
    } else if (letter == '~') {
      text += dice.coin() ? " " : "\xC2\xA0";
    } else if (letter == '.') {
      text += dice.coin() ? '.' : ',';
    } else if (letter == '\n') {
      text += repeated(dice.coin() ? "\n" : "\r\n", dice.whole(1, 2));
    } else {
      text += dice.coin() ? letter : static_cast<char>(std::toupper(letter));
    }
  }
  return text;
}

}  // namespace

TEST_CASE("a case is the same however it was typed, and so is its resolved form") {
  const std::string expected = resolved_case_json(
      parsed("{domain: {bed: 0.25, cells: [12, 8], cell_size: 1.5}, time: {start: 2024-02-01T10:00:00, end: 60},"
             "boundaries: [{side: west, type: level, value: -0.5}], scheme: {order: 2}}"));
  CHECK(resolved_case_json(parsed(expected)) == expected);
  const InputFiles files;
  Dice dice;
  for (int trial = 0; trial < 200; ++trial) {
    const std::string text = as_typed(dice);
    INFO(text);
    CHECK(resolved_case_json(read_case(files.write("case.yaml", text), {"SCHEME.Order=2", "domain.bed=0.25"})) ==
          expected);
  }
}

TEST_CASE("what could be read in two ways is refused with its cause") {
  const InputFiles files;
  check_refusal([&] { return files.basin({"time.end=3,600"}); }, "the comma in '3,600' may mark");
  check_refusal([&] { return files.basin({"friction={coefficient: 0,03}"}); }, "a comma ends a value");
  check_refusal([&] { return files.basin({"time={end: 1, END: 2}"}); }, "twice");
  check_refusal([] { return parsed("time:\n  end: 1\n\tcfl: 0.4"); }, "case.yaml:3: some lines are indented with tabs");
}

TEST_CASE("YAML past a limit is refused") {
  std::string bomb = "- &a0 [x, x]\n";
  for (int level = 1; level < 60; ++level) {
    const std::string number = std::to_string(level);
    const std::string below = std::to_string(level - 1);
    bomb.append("- &a" + number).append(" [*a" + below).append(", *a" + below).append("]\n");
  }
  check_refusal([&] { return parsed(bomb); }, "aliases written out");
  check_refusal([] { return parsed("time: &all [*all]"); }, "aliases written out");
  check_refusal([] { return parsed(repeated("[", 3'000'000)); }, "nested beyond the limit of 32");
  check_refusal([] { return parsed("a: [[" + repeated("1,", 1'000'000) + "]]"); }, "this list is too long");
  check_refusal([] { return parsed("a:\n b:\n" + repeated(" - 1\n", 200'000)); }, "this list is too long");
  check_refusal([] { return parsed("{a: {polygon: [" + repeated("[1,1],", 100'001) + "]}}"); }, "list is too long");
  check_refusal([] { return parsed(repeated("- ", 33) + "1"); }, "nested beyond the limit of 32");
  check_refusal([] { return parsed(","); }, "case.yaml:1");

  const InputFiles files;
  const std::filesystem::path large = files.write("large.yaml", "");
  std::filesystem::resize_file(large, 4'000'001);
  check_refusal([&] { return read_case(large); }, "limit of 4 MB");
  check_refusal([&] { return files.basin({repeated("a.", 50'000) + "a=1"}); }, "more than 32 parts");
}

TEST_CASE("lists and formulas past a limit are refused") {
  const InputFiles files;
  const auto check_limit = [&](const std::string& setting, const std::string& fragment) {
    check_refusal([&] { return files.basin({setting}); }, fragment);
  };
  check_limit("sources=[" + repeated("0,", 10'001) + "]", "the limit is 10000");
  check_limit("tracers=[" + repeated("0,", 1'001) + "]", "the limit is 1000");
  check_limit("initial.depth.formula=" + repeated("x+", 5'000) + "x", "limit of 10000 characters");
  files.write("points.csv", "name,x_m,y_m\n" + repeated("a,1,1\n", 100'001));
  check_limit("output.gauges=points.csv", "the limit is 100000");
  check_limit("sources=[{polygon: points.csv, discharge: 1}]", "the limit is 100000");
}
