// The water, or the tracer, that has passed each boundary face or source cell, summed so that the decomposition does
// not show.
#pragma once

#include <span>

#include "freshet/grid/exact_sum.hpp"
#include "freshet/numerics/arithmetic.hpp"
#include "freshet/runtime/array.hpp"
#include "freshet/solver/readings.hpp"

namespace freshet::detail {

/// Amounts are layers over one cell, in metres.
struct FlowTotal {
  ExactSum in, out;
  Flow last_step;
  double discharge = 0;  ///< inwards through a metre of a boundary's face, in its last step

  /// A negative layer leaves the domain.
  KOKKOS_FUNCTION void record(double layer, double concentration = 1) {
    last_step = {larger(layer, 0.0) * concentration, larger(-layer, 0.0) * concentration};
    (layer > 0 ? in : out).add(fabs(layer) * concentration);
  }
};

class FlowTotals {
 public:
  FlowTotals() = default;
  /// Each total has an owner, below `owner_count`: its boundary or source.
  FlowTotals(const World& world, std::vector<int> owners, std::size_t owner_count)
      : world_(world),
        owners_(std::move(owners)),
        totals_("freshet::solver::flow_totals", owners_.size()),
        brought_forward_(2 * owner_count) {}

  /// A total for each tracer at one place after another. The tracers are the owners.
  static FlowTotals of_tracers(const World& world, std::size_t places, std::size_t tracers) {
    std::vector<int> owners(places * tracers);
    for (std::size_t n = 0; n < owners.size(); ++n) owners[n] = static_cast<int>(n % tracers);
    return {world, std::move(owners), tracers};
  }

  [[nodiscard]] const View1D<FlowTotal>& on_device() const { return totals_.device; }

  /// Collective. For each owner, without the share `overshoot` of the last step.
  [[nodiscard]] std::vector<Flow> flows(double overshoot) const { return in_pairs(sums(overshoot)); }

  /// Collective. For each owner, whose faces are that wide.
  [[nodiscard]] std::vector<Flow> discharges(double width) const {
    std::vector<ExactSum> all(brought_forward_.size());
    totals_.fetch();
    for (std::size_t n = 0; n < owners_.size(); ++n) {
      const double discharge = totals_.host(n).discharge;
      all[2 * owners_[n] + (discharge > 0 ? 0 : 1)].add(fabs(discharge) * width);
    }
    sum_over_ranks(world_, all);
    return in_pairs(all);
  }

  /// Collective.
  [[nodiscard]] std::vector<std::int64_t> save() const {
    std::vector<std::int64_t> saved;
    for (const ExactSum& sum : sums(0)) saved.insert(saved.end(), {sum.coarse, sum.middle, sum.fine});
    return saved;
  }

  /// Takes what `save` gave from the front of `saved`, and returns the rest.
  std::span<const std::int64_t> restore(std::span<const std::int64_t> saved) {
    fill(totals_.device, FlowTotal{});
    for (ExactSum& sum : brought_forward_) {
      if (saved.size() < 3) throw RunError("the checkpoint's budget is incomplete");
      sum = {saved[0], saved[1], saved[2]};
      saved = saved.subspan(3);
    }
    return saved;
  }

  /// What an owner has brought forward, by a power of two.
  void scale(std::size_t owner, double factor) {
    for (ExactSum& sum : std::span(brought_forward_).subspan(2 * owner, factor == 1 ? 0 : 2)) {
      const double scaled = std::exchange(sum, {}).value() * factor;
      sum.add(scaled);
    }
  }

 private:
  static std::vector<Flow> in_pairs(const std::vector<ExactSum>& all) {
    std::vector<Flow> flows;
    for (std::size_t n = 0; n < all.size(); n += 2) flows.push_back({all[n].value(), all[n + 1].value()});
    return flows;
  }

  /// In and out for each owner.
  [[nodiscard]] std::vector<ExactSum> sums(double overshoot) const {
    std::vector<ExactSum> sums(brought_forward_.size());
    totals_.fetch();
    for (std::size_t n = 0; n < owners_.size(); ++n) {
      FlowTotal total = totals_.host(n);
      total.in.add(-overshoot * total.last_step.in);
      total.out.add(-overshoot * total.last_step.out);
      const std::size_t first = 2 * static_cast<std::size_t>(owners_[n]);
      sums[first].add(total.in);
      sums[first + 1].add(total.out);
    }
    sum_over_ranks(world_, sums);
    for (std::size_t n = 0; n < sums.size(); ++n) sums[n].add(brought_forward_[n]);
    return sums;
  }

  World world_;
  std::vector<int> owners_;
  Mirrored<FlowTotal> totals_;
  std::vector<ExactSum> brought_forward_;
};

}  // namespace freshet::detail
