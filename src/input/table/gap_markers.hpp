// Loggers write numbers such as -9999 where they measured nothing.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "series_table.hpp"

namespace freshet::detail {

inline bool looks_like_gap_marker(double value) {
  const double size = std::abs(value);
  if (size < (value < 0 ? 99 : 999)) return false;
  const bool is_an_extreme = size == 32767 || value == -32768 || value == 65535 || size >= 1e20;
  return is_an_extreme || value == -8888 || fmt::format("{}", size).find_first_not_of("9.") == std::string::npos;
}

/// Such a number may also be a measurement, so it is judged by how far it lies from the others.
/// `text_of` gives a sample's value as it was written.
inline void report_gap_markers(const std::vector<Sample>& samples,
                               const std::function<std::string(std::size_t)>& text_of,
                               std::vector<std::string>& warnings) {
  Range others = no_values;
  for (const Sample& sample : samples) {
    if (!looks_like_gap_marker(sample.value)) others.include(sample.value);
  }
  const double least = others.least, most = others.most;
  bool has_warned = false;
  for (std::size_t n = 0; n < samples.size(); ++n) {
    const double value = samples[n].value;
    const double distance = std::max(least - value, value - most);
    if (distance <= std::abs(value) / 10) continue;
    const std::string problem = in_quotes(text_of(n)) + " looks like the mark of a gap";
    const bool may_be_a_flood = value > 0 && value < 1000;
    if (least <= most && !may_be_a_flood && distance > std::max(most - least, std::abs(value) / 2))
      throw InputError(samples[n].place, problem,
                       "Remove the row or fill it in. If it was measured, change its last digit.");
    if (!std::exchange(has_warned, true))
      warnings.push_back(fmt::format("{}: {}, but is taken for a value.", samples[n].place, problem));
  }
}

}  // namespace freshet::detail
