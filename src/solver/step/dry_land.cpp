#include "dry_land.hpp"

namespace freshet::detail {

/// Its tiles are made of blocks, and the whole team looks at one block at a time.
template <class Real>
struct ScanBlocks {
  static constexpr int side = Blocks::side;
  static constexpr int reach = DryLand<Real>::reach;

  Layout layout;
  Kokkos::Array<View1D<const Real>, 2> depths;
  Parameter<Real> rain;
  View1D<const double> infiltrated, infiltrated_before;
  View1D<const BlockKind> kinds;
  Blocks old;
  View1D<BlockState> states;
  View1D<Clock<Real>> clock;
  bool everywhere, may_sleep;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    Index woken = 0;
    for (int j = tile.first_row * side; j < (tile.first_row + tile.rows) * side; j += side) {
      for (int i = tile.first_column * side; i < (tile.first_column + tile.columns) * side; i += side) {
        const int block = j / side * old.across + i / side;
        const BlockState state = state_of(team, kinds(block), j, i);
        team.once([&] { states(block) = state; });
        const Tile cells = around(j, i, 0);
        woken += (int{state != BlockState::asleep} - int{old.is_awake(j, i)}) * cells.rows * cells.columns;
      }
    }
    if (woken != 0) team.once([&] { Kokkos::atomic_add(&clock(0).awake_cells, woken); });
  }

  [[nodiscard]] KOKKOS_FUNCTION BlockState state_of(const Team& team, BlockKind kind, int j, int i) const {
    if (!may_sleep) return BlockState::wet;
    if (kind == BlockKind::inactive) return BlockState::asleep;
    if (is_near_water(team, j, i)) return BlockState::wet;
    return kind == BlockKind::on_watch ? BlockState::watchful : BlockState::asleep;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_near_water(const Team& team, int j, int i) const {
    const Tile window = around(j, i, reach);
    const int top = window.first_row + window.rows - 1;
    const int right = window.first_column + window.columns - 1;
    // One cell from each block that the window touches settles most cases. Sleeping blocks are known to be dry.
    bool may_be_wet = false;
    for (int n = 0; n < 9; ++n) {
      const int row = n / 3 == 0 ? j : n / 3 == 1 ? top : window.first_row;
      const int column = n % 3 == 0 ? i : n % 3 == 1 ? right : window.first_column;
      if (!everywhere && !old.is_awake(row, column)) continue;
      may_be_wet = true;
      if (depths[0](layout.at(row, column)) > 0 || *rain.from(row, column) > 0) return true;
    }
    if (!may_be_wet) return false;
    if (everywhere) return holds_water(team, window);
    bool found = false;
    old.for_each_part(window, [&](const Tile& part) { found = found || holds_water(team, part); });
    return found;
  }

  /// In either copy of the state, as a sleeping block's are no longer written.
  [[nodiscard]] KOKKOS_FUNCTION bool holds_water(const Team& team, const Tile& cells) const {
    return team.max_over_batches<Real>(cells, [&](int row, Batch batch) FRESHET_INLINE {
      const Index k = layout.at(row, batch.first);
      const Real* now = &depths[0](k);
      const Real* before = &depths[1](k);
      const Real* rate = rain.from(row, batch.first);
      const Real water = batch.max<Real>([&](int n) FRESHET_INLINE { return (now[n] + before[n]) + rate[n]; });
      if (infiltrated.data() == nullptr) return water;
      const double* in_soil = &infiltrated(k);
      const double* in_soil_before = &infiltrated_before(k);
      const auto seepage = [&](int n) FRESHET_INLINE { return fabs(in_soil[n] - in_soil_before[n]); };
      return batch.max<double>(seepage) > 0 ? Real(1) : water;
    }) > 0;
  }

  /// The rank's cells that lie within `margin` of the block.
  [[nodiscard]] KOKKOS_FUNCTION Tile around(int j, int i, int margin) const {
    const int row = larger(j - margin, 0);
    const int column = larger(i - margin, 0);
    return {row, column, smaller(j + side + margin, layout.rows) - row,
            smaller(i + side + margin, layout.columns) - column};
  }
};

namespace {

Blocks sleeping_blocks(const Layout& layout) {
  const Index across = divide_rounding_up(layout.columns, Blocks::side);
  const Index up = divide_rounding_up(layout.rows, Blocks::side);
  return {{static_cast<int>(across), static_cast<int>(up)},
          filled_array("freshet::solver::blocks", across * up, BlockState::asleep)};
}

}  // namespace

template <class Real>
DryLand<Real>::DryLand(SubdomainState<Real>& state, View1D<Clock<Real>> clock)
    : flood_(state.flood),
      subdomain_(state.subdomain),
      fields_(state.fields),
      clock_(std::move(clock)),
      blocks_(sleeping_blocks(subdomain_.layout)),
      spare_states_(sleeping_blocks(subdomain_.layout).states),
      active_cells_(blocks_.states.size()),
      kernel_(state.add_kernel("dry_land", workload_of(blocks_), {3, 0})) {
  const Layout& layout = subdomain_.layout;
  const auto bed = on_host(fields_.bed);
  for (int j = 0; j < layout.rows; ++j) {
    for (int i = 0; i < layout.columns; ++i)
      active_cells_[Index{j / Blocks::side} * blocks_.across + i / Blocks::side] +=
          is_wall(bed(layout.at(j, i))) ? 0 : 1;
  }
  std::vector<BlockKind> kinds;
  kinds.reserve(active_cells_.size());
  for (const int count : active_cells_) kinds.push_back(count > 0 ? BlockKind::ordinary : BlockKind::inactive);

  const Box& box = subdomain_.box;
  const std::array<Box, 4> beyond_sides{{{box.first_row, box.first_column - 1, box.rows, 1},
                                         {box.first_row, box.end_column(), box.rows, 1},
                                         {box.first_row - 1, box.first_column, 1, box.columns},
                                         {box.end_row(), box.first_column, 1, box.columns}}};
  for (const Side side : all_sides) {
    if (subdomain_.neighbour(side)) keep_watch_around(beyond_sides.at(side), kinds);
  }
  const auto may_bring_water = [&](int boundary) { return boundary >= 0 && flood_.boundaries[boundary].value; };
  for (const auto& [cell, beyond] : state.lists.boundary) {
    if (std::any_of(beyond.begin(), beyond.end(), may_bring_water)) keep_watch_around({cell.j, cell.i, 1, 1}, kinds);
  }
  state.lists.for_each_fed_cell([&](CellIndex cell) { keep_watch_around({cell.j, cell.i, 1, 1}, kinds); });
  kinds_ = to_device("freshet::solver::block_kinds", kinds);
}

template <class Real>
void DryLand<Real>::keep_watch_around(const Box& cells, std::vector<BlockKind>& kinds) const {
  const Box& box = subdomain_.box;
  const Box near = Box{0, 0, box.rows, box.columns}.overlap(
      {cells.first_row - box.first_row - reach, cells.first_column - box.first_column - reach,
       cells.rows + Index{2} * reach, cells.columns + Index{2} * reach});
  for (Index j = near.first_row / Blocks::side; j * Blocks::side < near.end_row(); ++j) {
    for (Index i = near.first_column / Blocks::side; i * Blocks::side < near.end_column(); ++i) {
      BlockKind& kind = kinds[j * blocks_.across + i];
      if (kind != BlockKind::inactive) kind = BlockKind::on_watch;
    }
  }
}

template <class Real>
void DryLand<Real>::before_step() {
  if (steps_left_ == 0 && flood_.tuning.skip_dry) scan(false);
  steps_left_ = std::max(steps_left_ - 1, 0);
}

template <class Real>
void DryLand<Real>::scan(bool everywhere) {
  kernel_.launch(ScanBlocks<Real>{subdomain_.layout,
                                  {{fields_.now.h, fields_.before.h}},
                                  fields_.rain,
                                  fields_.source_terms.infiltrated,
                                  fields_.source_terms.infiltrated_before,
                                  kinds_,
                                  blocks_,
                                  spare_states_,
                                  clock_,
                                  everywhere,
                                  flood_.tuning.skip_dry});
  std::swap(blocks_.states, spare_states_);
  steps_left_ = reach;
}

template <class Real>
Box DryLand<Real>::cells_of(Index block) const {
  const Box& box = subdomain_.box;
  return box.overlap({box.first_row + block / blocks_.across * Blocks::side,
                      box.first_column + block % blocks_.across * Blocks::side, Blocks::side, Blocks::side});
}

template <class Real>
std::vector<WorkMap::Patch> DryLand<Real>::work(bool by_water) const {
  constexpr double cost_of_sleep = 1.0 / 256;
  const auto states = on_host(blocks_.states);
  std::vector<WorkMap::Patch> patches;
  for (Index block = 0; block < std::ssize(active_cells_); ++block) {
    const Box cells = cells_of(block);
    const double active = active_cells_[block] / static_cast<double>(cells.cells());
    patches.push_back({cells, !by_water ? active : states(block) == BlockState::wet ? 1 : cost_of_sleep * active});
  }
  return patches;
}

template class DryLand<float>;
template class DryLand<double>;

}  // namespace freshet::detail
