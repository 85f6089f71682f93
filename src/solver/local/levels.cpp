#include "levels.hpp"

#include <numeric>

#include "block_kernels.hpp"
#include "step/costs.hpp"

namespace freshet::detail {
namespace {

constexpr int block_side = Blocks::side;
/// The state of a block that has just fallen asleep, whose two copies may still differ. The others have their level.
constexpr Level drowsy_level = dry_level;

Box blocks_under(const Box& cells) {
  const Index row = cells.first_row / block_side, column = cells.first_column / block_side;
  return {row, column, divide_rounding_up(cells.end_row(), block_side) - row,
          divide_rounding_up(cells.end_column(), block_side) - column};
}

/// The finer side's own fluxes are the ones that count, unless they have to be limited: the coarser side's allowance of
/// outflow must last for all of its step.
bool finer_side_keeps_books(Flux flux) { return flux != Flux::hllc; }

/// A block's side is listed once for each of two levels.
Workload workload_of_seams(const Box& blocks) {
  const int rows = 8 * static_cast<int>(blocks.cells());
  return {.columns = block_side, .rows = rows, .tile = TileShape{block_side, device_is_host ? 128 : 16}};
}

}  // namespace

template <class Real>
Levels<Real>::Levels(SubdomainState<Real>& state)
    : flood_(state.flood),
      subdomain_(state.subdomain),
      own_blocks_(blocks_under(subdomain_.box)),
      grid_{static_cast<int>(own_blocks_.columns), static_cast<int>(own_blocks_.rows),
            static_cast<int>(subdomain_.box.first_row % block_side),
            static_cast<int>(subdomain_.box.first_column % block_side)},
      map_(flood_.grid.box(), flood_.periodicity()),
      block_waves_("freshet::solver::block_waves", own_blocks_.cells()),
      states_("freshet::solver::block_levels", own_blocks_.cells()),
      open_pages_("freshet::solver::open_pages", own_blocks_.cells()),
      seams_("freshet::solver::seams", workload_of_seams(own_blocks_).rows),
      clocks_("freshet::solver::level_clocks", top_level + 1),
      find_waves_(state.add_kernel("levels", workload_of(grid_),
                                   (Costs(flood_).arrays(3) + Costs(flood_).inverse_depth + Costs(flood_).wave_speed) *
                                       (block_side * (block_side + 4)))),
      hold_(state.add_kernel("hold", {subdomain_.layout.columns, subdomain_.layout.rows}, Costs(flood_).arrays(6))),
      book_(state.add_kernel("seams", workload_of_seams(own_blocks_),
                             Costs(flood_).arrays(16) + Costs(flood_).lone_face())),
      watch_(state.add_kernel("seam_waves", workload_of_seams(own_blocks_),
                              Costs(flood_).arrays(6) + Costs(flood_).inverse_depth + Costs(flood_).wave_speed)),
      catch_up_(state.timers, "solver", "level_clock", {}, {1, 1}, {2 * sizeof(Clock<Real>), 5}) {
  books_.pages = filled_array<Real>("freshet::solver::seam_books", own_blocks_.cells() * 4 * books_.values_on_page, 0);
  books_.open_pages = open_pages_.device;
  books_.grid = grid_;
  books_.last_row = subdomain_.layout.rows - 1;
  books_.last_column = subdomain_.layout.columns - 1;

  const auto force = [&](CellIndex cell) {
    forced_blocks_.push_back(own_blocks_.offset_of({cell.j / block_side, cell.i / block_side}));
  };
  const auto is_forced = [&](int boundary) {
    return boundary >= 0 && (flood_.boundaries[boundary].value || flood_.boundaries[boundary].rating);
  };
  for (const auto& [cell, beyond] : state.lists.boundary) {
    if (std::ranges::any_of(beyond, is_forced)) force(cell);
  }
  state.lists.for_each_fed_cell(force);
  state.lists.for_each_side_at_weir(subdomain_.box, [&](CellIndex cell, Side /*side*/, int /*face*/) { force(cell); });
}

template <class Real>
Box Levels<Real>::cells_in(CellIndex block) const {
  return Box{block.j * block_side, block.i * block_side, block_side, block_side}.overlap(flood_.grid.box());
}

template <class Real>
Blocks Levels<Real>::blocks_up_to(int lowest, int highest) const {
  return {grid_, states_.device, (2U << highest) - (1U << lowest)};
}

template <class Real>
View1D<Clock<Real>> Levels<Real>::clock_of(int level) const {
  return component_of(clocks_.device, level, 1);
}

template <class Real>
void Levels<Real>::choose(const Stage<Real>& now, double time, double fastest_wave, double longest_step) {
  Stage<Real> search = now;
  search.blocks = blocks_up_to(0, looks_everywhere_ ? sleeping_level : top_level);
  find_waves_.launch(FindBlockWaves<Real>{search, block_waves_.device});
  block_waves_.fetch();

  // Waves may grow by this much before they end the round.
  constexpr double headroom = 1.1;
  const double reach = flood_.time.cfl * flood_.grid.cell_size;
  std::vector<Level> allowed(block_waves_.host.size(), dry_level);
  for (std::size_t n = 0; n < allowed.size(); ++n) {
    if (block_waves_.host(n) == 0) continue;
    const double wave = std::max(headroom * block_waves_.host(n), reach / longest_step);
    allowed[n] = static_cast<Level>(std::clamp(std::ilogb(fastest_wave / wave), 0, int{top_level}));
  }
  for (const Index block : forced_blocks_) allowed[block] = 0;
  map_.choose(subdomain_.world, own_blocks_, allowed);
  sort_blocks();
  list_seams();
  // No water gets near a sleeping block, unless it wraps around through a block that is cut short.
  looks_everywhere_ = flood_.periodicity().x || flood_.periodicity().y;

  grid_speed_ = step_size_of<Real>(reach / fastest_wave, 0, flood_.grid.cell_size).grid_speed;
  const Clock<Real> fresh{.time = time};
  std::fill_n(clocks_.host.data(), clocks_.host.size(), fresh);
  clocks_.send();
}

template <class Real>
void Levels<Real>::sort_blocks() {
  cells_.fill(0);
  for (Index n = 0; n < own_blocks_.cells(); ++n) {
    Level level = map_.at(own_blocks_.cell_at(n));
    if (!flood_.tuning.skip_dry) level = std::min(level, top_level);
    if (level <= top_level)
      cells_.at(level) += cells_in(own_blocks_.cell_at(n)).overlap(subdomain_.box).cells();
    else if (looks_everywhere_ || static_cast<Level>(states_.host(n)) <= top_level)
      level = drowsy_level;
    states_.host(n) = static_cast<BlockState>(level);
  }
  states_.send();
}

template <class Real>
void Levels<Real>::list_seams() {
  const Box& box = subdomain_.box;
  std::array<std::vector<Seam>, top_level + 1> lists;
  for (Index n = 0; n < own_blocks_.cells(); ++n) {
    const CellIndex block = own_blocks_.cell_at(n);
    const Level own = map_.at(block);
    open_pages_.host(n) = 0;
    for (const Side side : all_sides) {
      const Level other = map_.beside(block, side).value_or(own);
      if (other == own || std::max(own, other) > top_level) continue;
      const Box whole = cells_in(block);
      const Box cells = box.overlap({side == north ? whole.end_row() - 1 : whole.first_row,
                                     side == east ? whole.end_column() - 1 : whole.first_column,
                                     is_along_x(side) ? whole.rows : 1, is_along_x(side) ? 1 : whole.columns});
      if (cells.cells() == 0) continue;
      const auto list_with = [&](Level stepping) {
        lists.at(stepping).push_back({static_cast<int>(cells.first_row - box.first_row),
                                      static_cast<int>(cells.first_column - box.first_column),
                                      static_cast<int>(cells.cells()), side, own, other, stepping});
      };
      list_with(own);
      if (own > other) list_with(other);
      if (own > other || finer_side_keeps_books(flood_.scheme.flux)) open_pages_.host(n) |= 1 << side;
    }
  }
  for (int level = 0; level <= top_level; ++level) {
    std::ranges::copy(lists.at(level), seams_.host.data() + first_seam_.at(level));
    first_seam_.at(level + 1) = first_seam_.at(level) + static_cast<int>(lists.at(level).size());
  }
  seams_.send();
  open_pages_.send();
}

template <class Real>
void Levels<Real>::cover_seams(Kernel& kernel, int lowest, int highest) const {
  kernel.cover({{first_seam_.at(lowest), 0, first_seam_.at(highest + 1) - first_seam_.at(lowest), block_side}});
}

template <class Real>
void Levels<Real>::hold(Stage<Real> stage, int highest) const {
  if (highest == 0) return;
  stage.blocks = blocks_up_to(1, highest < top_level ? highest : drowsy_level);
  hold_.launch(HoldBlocks<Real>{stage});
  const Index held = std::accumulate(cells_.begin() + 1, cells_.begin() + highest + 1, Index{0});
  hold_.discount(1 - static_cast<double>(held) / static_cast<double>(subdomain_.box.cells()));
}

template <class Real>
Stage<Real> Levels<Real>::begin_step(Stage<Real> stage, int level) {
  stage.blocks = blocks_up_to(level, level);
  if (level > 0) {
    const View1D<Clock<Real>> leader = std::exchange(stage.clock, clock_of(level));
    catch_up_.launch(CatchUp<Real>{stage, leader, flood_.grid.cell_size});
  }
  cover_seams(book_, level, level);
  const bool both_sides = finer_side_keeps_books(flood_.scheme.flux);
  with_scheme<Real>(flood_.scheme.flux, 1, [&]<class Scheme>(Scheme /*chosen*/) {
    if constexpr (Scheme::order == 1)
      book_.launch(BookSeams<Scheme>{stage, books_, seams_.device, grid_speed_, both_sides});
  });
  books_.is_on = book_.tiles() > 0 && (level > 0 || both_sides);
  static_cast<SeamBooks<Real>&>(stage.source_terms) = books_;
  return stage;
}

template <class Real>
void Levels<Real>::end_steps(Stage<Real> stage, int lowest, int highest) {
  stage.clock = clock_of(0);
  cover_seams(watch_, lowest, highest);
  watch_.launch(WatchSeams<Real>{stage, books_, seams_.device});
}

template <class Real>
auto Levels<Real>::waves() const -> Waves {
  clocks_.fetch();
  Waves waves{0, clocks_.host(0).fastest_wave};
  for (int level = 1; level <= top_level; ++level) {
    const double wave = clocks_.host(level).fastest_wave;
    waves = {std::max(waves.fastest, wave), std::max(waves.strain, wave * (1 << level))};
  }
  return waves;
}

template <class Real>
std::vector<WorkMap::Patch> Levels<Real>::work() const {
  std::vector<WorkMap::Patch> patches;
  for (Index n = 0; n < own_blocks_.cells(); ++n) {
    const CellIndex block = own_blocks_.cell_at(n);
    patches.push_back({cells_in(block).overlap(subdomain_.box), 1.0 / (1 << map_.at(block))});
  }
  return patches;
}

template class Levels<float>;
template class Levels<double>;

}  // namespace freshet::detail
