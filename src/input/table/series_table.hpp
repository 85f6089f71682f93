// The times and values in a CSV file, below whatever titles, headings and units it has.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "case/calendar.hpp"

namespace freshet::detail {

struct Sample {
  Moment time;
  double value = 0;
  std::string place;
};

struct TableRequest {
  const std::filesystem::path& file;
  const std::string& column;  ///< of the values: its heading, or its number from 1. Empty: the first.
  bool are_depths;
  const TimeControl& time;
};

/// Adds to `warnings` what the headings say and is not obeyed.
std::vector<Sample> read_series_table(const TableRequest& request, std::vector<std::string>& warnings);

}  // namespace freshet::detail
