#include "freshet/base/series.hpp"

#include <algorithm>

namespace freshet {
namespace {

auto first_row_after(const std::vector<Series::Row>& rows, double time) {
  return std::upper_bound(rows.begin(), rows.end(), time,
                          [](double t, const Series::Row& row) { return t < row.time; });
}

}  // namespace

double Series::stepwise_at(double time) const {
  const auto after = first_row_after(rows, time);
  return after == rows.begin() ? after->value : (after - 1)->value;
}

double Series::next_break(double time) const {
  const double now = stepwise_at(time);
  const auto next =
      std::find_if(first_row_after(rows, time), rows.end(), [&](const Row& row) { return row.value != now; });
  return next == rows.end() ? never : next->time;
}

double Series::linear_at(double time) const {
  const auto after = first_row_after(rows, time);
  if (after == rows.begin() || after == rows.end()) return stepwise_at(time);
  const Row before = *(after - 1);
  return before.value + (after->value - before.value) * ((time - before.time) / (after->time - before.time));
}

double Series::mean_over(double from, double to) const {
  Row left{from, linear_at(from)};
  if (to <= from) return left.value;
  double mean = 0;
  const auto advance_to = [&](Row right) {
    mean += (left.value + right.value) / 2 * ((right.time - left.time) / (to - from));
    left = right;
  };
  std::for_each(first_row_after(rows, from), first_row_after(rows, to), advance_to);
  advance_to({to, linear_at(to)});
  return mean;
}

double Series::max_over(double from, double to) const {
  double most = std::max(linear_at(from), linear_at(to));
  std::for_each(first_row_after(rows, from), first_row_after(rows, to),
                [&](Row row) { most = std::max(most, row.value); });
  return most;
}

}  // namespace freshet
