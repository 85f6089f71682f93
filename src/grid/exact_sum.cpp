#include "freshet/grid/exact_sum.hpp"

#include <vector>

namespace freshet {

ExactSum ExactSum::carried() const {
  const auto carry = [](std::int64_t& from, std::int64_t& to) {
    const std::int64_t kept = from & (radix - 1);
    to += (from - kept) / radix;
    from = kept;
  };
  ExactSum sum = *this;
  carry(sum.fine, sum.middle);
  carry(sum.middle, sum.coarse);
  return sum;
}

void ExactSum::add(const ExactSum& other) {
  const ExactSum term = other.carried();
  *this = ExactSum{coarse + term.coarse, middle + term.middle, fine + term.fine}.carried();
}

double ExactSum::value() const {
  const ExactSum sum = carried();
  // Working on the magnitude keeps a small negative sum from being the difference of two large parts.
  if (sum.coarse < 0) return -ExactSum{-sum.coarse, -sum.middle, -sum.fine}.value();
  return sum.value_as_it_stands();
}

void sum_over_ranks(const World& world, std::span<ExactSum> sums) {
  std::vector<std::int64_t> parts;
  for (const ExactSum& sum : sums) {
    const ExactSum mine = sum.carried();
    parts.insert(parts.end(), {mine.coarse, mine.middle, mine.fine});
  }
  world.sum(parts);
  for (std::size_t n = 0; n < sums.size(); ++n) sums[n] = {parts[3 * n], parts[3 * n + 1], parts[3 * n + 2]};
}

}  // namespace freshet
