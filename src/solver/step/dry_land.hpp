// Puts dry blocks to sleep, and wakes them before the water comes.
#pragma once

#include "blocks.hpp"
#include "state/subdomain_state.hpp"

namespace freshet::detail {

enum class BlockKind : std::uint8_t { inactive, ordinary, on_watch };

/// Water moves by at most one cell in a step. So a block with none within `reach` cells can sleep for that many
/// steps, and the step's own kernels need not look for water at all.
template <class Real>
class DryLand {
 public:
  static constexpr int reach = 8;

  DryLand(SubdomainState<Real>& state, View1D<Clock<Real>> clock);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  void scan_all() { scan(true); }
  void before_step();

  /// This rank's work for the balancer, by wet cells or else by active ones.
  [[nodiscard]] std::vector<WorkMap::Patch> work(bool by_water) const;

 private:
  void scan(bool everywhere);
  [[nodiscard]] Box cells_of(Index block) const;
  void keep_watch_around(const Box& cells, std::vector<BlockKind>& kinds) const;

  const Case& flood_;
  const Subdomain& subdomain_;
  const Fields<Real>& fields_;
  View1D<Clock<Real>> clock_;
  Blocks blocks_;
  View1D<BlockState> spare_states_;
  View1D<const BlockKind> kinds_;
  std::vector<std::uint16_t> active_cells_;  // in each block
  Kernel& kernel_;
  int steps_left_ = 0;
};

}  // namespace freshet::detail
