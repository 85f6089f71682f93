#include "freshet/input/tuning_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "freshet/base/text.hpp"
#include "freshet/input/case_file.hpp"
#include "sections.hpp"
#include "table/text_file.hpp"

namespace freshet {
namespace {

constexpr int format_version = 1;

void fill_in(Tuning& given, const Tuning& found) {
  const auto fill = [](auto& knob, const auto& value) {
    if (!knob) knob = value;
  };
  // Knobs that suit one variant say nothing of another.
  if (given.variant && found.variant && given.variant != found.variant) return;
  fill(given.variant, found.variant);
  for (const auto& [kernel, knobs] : found.kernels) {
    KnobRequest& request = given.kernels.try_emplace(kernel, knobs).first->second;
    fill(request.team_size, knobs.team_size);
    fill(request.vector_length, knobs.vector_length);
    fill(request.tile, knobs.tile);
    fill(request.launch_bounds, knobs.launch_bounds);
  }
  given.skip_dry = given.skip_dry && found.skip_dry;
}

}  // namespace

void apply_tuning_file(const std::filesystem::path& file, const TuningTarget& here, Case& flood) {
  const std::string text = detail::read_text_file(file, detail::limits::yaml_bytes);
  const auto root = detail::YamlValue::parse(text, file, {}, detail::tuning_document);
  if (const detail::YamlValue version = root["format_version"]; version.given() && version.number() != format_version)
    version.fail("this Freshet does not know that version", "Use a newer Freshet, or run freshet tune again.");
  if (!root["tuning"].given()) root["tuning"].expected("the knobs, as freshet tune writes them, or {}");
  root.allow_keys({"format_version", "device", "threads", "tuning"});
  Tuning found = detail::read_tuning(root["tuning"]);
  if (here.takes_any) return fill_in(flood.tuning, found);

  const auto warn = [&](const detail::YamlValue& entry, const std::string& problem) {
    flood.warnings.push_back(fmt::format("{}: {}. Run freshet tune again.", entry.place(), problem));
  };
  if (const detail::YamlValue device = root["device"]; device.given() && device.text() != here.device) {
    return warn(device, fmt::format("these knobs are for another device than this one, {}, so they are not used",
                                    in_quotes(here.device)));
  }
  if (const detail::YamlValue threads = root["threads"];
      threads.given() && threads.whole_number(1, 1'000'000) != here.threads) {
    warn(threads, fmt::format("these knobs were found with another number of threads than {}", here.threads));
    for (auto& [kernel, knobs] : found.kernels) {
      if (knobs.team_size > here.threads) knobs.team_size.reset();
    }
  }
  fill_in(flood.tuning, found);
}

std::string tuning_file_text(const Tuning& tuning, const TuningTarget& target, const std::string& remark) {
  const auto kernels = nlohmann::ordered_json::parse(tuning_json(tuning));
  std::string text =
      fmt::format("{}: {}\nformat_version: {}\ndevice: {}\nthreads: {}\ntuning:{}\n", tuning_file_heading, remark,
                  format_version, nlohmann::json(target.device).dump(), target.threads, kernels.empty() ? " {}" : "");
  for (const auto& [kernel, knobs] : kernels.items()) {
    text += fmt::format("  {}:\n", kernel);
    for (const auto& [knob, value] : knobs.items())
      text += fmt::format("    {}: {}\n", knob, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return text;
}

}  // namespace freshet
