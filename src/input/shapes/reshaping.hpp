// The mask and the edits of a case, applied to its bed a band at a time.
#pragma once

#include <deque>

#include "freshet/input/case.hpp"

namespace freshet::detail {

class Reshaping {
 public:
  explicit Reshaping(const Case& flood);

  void apply(const Box& band, std::span<double> bed) const;

 private:
  const Case& flood_;
  Polygon mask_;
  std::deque<Polygon> areas_;  // of each edit
};

}  // namespace freshet::detail
