// The ranges of a case's values, and the slips that they betray.
#pragma once

#include "freshet/input/bands.hpp"

namespace freshet {

/// Over the active cells, in the order of `fields_of`.
class Survey {
 public:
  explicit Survey(const Case& flood) : ranges(fields_of(flood).size(), no_values), flood_(flood) {}

  void add(const Band& band);
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// A line for each field and series.
  [[nodiscard]] std::vector<std::string> describe() const;

  std::vector<Range> ranges;

 private:
  const Case& flood_;
};

}  // namespace freshet
