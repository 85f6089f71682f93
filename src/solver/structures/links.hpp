// Culverts and pumps, which take water from one place to another at the end of each step.
#pragma once

#include "link_kernels.hpp"

namespace freshet::detail {

template <class Real>
class Links {
 public:
  /// Collective.
  explicit Links(SubdomainState<Real>& state);

  /// Collective. Changes the stage's result.
  void apply(const Stage<Real>& stage);
  /// Collective. Takes the readings of that result, and moves no water unless the clock has taken a step.
  void gauge(const Stage<Real>& stage);
  /// Of the last step, into their places among all the case's structures.
  void read(std::vector<StructureReading>& readings) const;

  /// Which pumps are running.
  [[nodiscard]] std::vector<std::int64_t> save() const;
  void restore(std::span<const std::int64_t> saved);

 private:
  [[nodiscard]] EndSums sums() const { return {sums_.device, slots_}; }

  const Case& flood_;
  World world_;
  int slots_;
  Curves curves_;
  View1D<const Link> links_;
  View1D<const LinkEnd> ends_;
  View1D<const Index> cells_of_ends_, cells_;
  View1D<const int> first_end_, ends_of_cells_;
  Mirrored<std::int64_t> sums_;
  Mirrored<LinkFlow> flows_;
  Kernel *gauge_ = nullptr, *settle_ = nullptr, *move_ = nullptr;
};

}  // namespace freshet::detail
