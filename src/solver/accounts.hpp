// The water that has passed each boundary face or source cell, summed so that the decomposition does not show.
#pragma once

#include <span>

#include "freshet/grid/exact_sum.hpp"
#include "freshet/numerics/arithmetic.hpp"
#include "freshet/runtime/array.hpp"
#include "freshet/solver/readings.hpp"

namespace freshet::detail {

/// Amounts are layers over one cell, in metres.
struct Account {
  ExactSum in, out;
  Flow last_step;

  /// A negative layer leaves the domain.
  KOKKOS_FUNCTION void record(double layer, bool starts_step) {
    if (starts_step) last_step = {};
    (layer > 0 ? in : out).add(fabs(layer));
    (layer > 0 ? last_step.in : last_step.out) += fabs(layer);
  }
};

class Accounts {
 public:
  /// Each account has an owner, below `owner_count`: its boundary or source.
  Accounts(const World& world, std::vector<int> owners, std::size_t owner_count);

  [[nodiscard]] const Array<Account>& on_device() const { return accounts_.device; }

  /// Collective. For each owner, without the share `undone` of the last step.
  [[nodiscard]] std::vector<Flow> totals(double undone) const;
  /// Collective.
  [[nodiscard]] std::vector<std::int64_t> save() const;
  /// Takes what `save` gave from the front of `saved`, and returns the rest.
  std::span<const std::int64_t> restore(std::span<const std::int64_t> saved);

 private:
  /// In and out for each owner.
  [[nodiscard]] std::vector<ExactSum> sums(double undone) const;

  World world_;
  std::vector<int> owners_;
  Mirrored<Account> accounts_;
  std::vector<ExactSum> brought_forward_;
};

}  // namespace freshet::detail
