// When the rain of each frame or row falls.
#pragma once

#include "cf/coordinates.hpp"
#include "freshet/input/case.hpp"

namespace freshet::detail {

struct Interval {
  double from = 0;
  double to = 0;
};

/// From each time to the next, or from the one before. The interval that is left open is as long as its neighbour.
/// There must be two times or more.
std::vector<Interval> intervals_at(const std::vector<double>& times, Stamp stamp);

/// What a file's own times count.
struct FileClock {
  double seconds_per_unit = 1;
  std::optional<Date> epoch;
  std::string doubt;  ///< why there is no epoch, although the file names one
};

/// The time axis of gridded rain, in the run's seconds. Trouble is an InputError that begins with `place`.
class RainTimes {
 public:
  RainTimes() = default;
  RainTimes(const cf::Dimension& time, const cf::Variable& rain, bool is_depth, const RainGrid& source,
            const std::string& place);

  /// Empty between frames, before them and after them.
  [[nodiscard]] std::optional<Index> frame_at(double time) const;
  [[nodiscard]] double next_break(double time) const;
  /// Whether the frame's values include the rain of the frame before.
  [[nodiscard]] bool accumulates(Index frame) const { return covered[frame].from < falls[frame].from; }

  FileClock clock;
  std::vector<Interval> covered;  ///< by the values of each frame
  std::vector<Interval> falls;    ///< the part of that which no earlier frame covers
  bool holds_ends = false;        ///< as a series does, since the frames are only moments
  std::vector<std::string> warnings;
};

}  // namespace freshet::detail
