#include "balance/balancer.hpp"
#include "pond.hpp"

using namespace freshet;
using namespace freshet::detail;

TEST_CASE("a step is as long as the CFL condition allows, up to the next break") {
  Case flood = pond(4);
  flood.initial.velocity[1].from = -3.0;
  const double stable = 0.45 * 2 / (3 + std::sqrt(g * 4));
  CHECK(Parts(flood).next_clock().last_step == about(stable));
  CHECK(Parts(flood).next_clock({{}, stable / 3, 0}).time == stable / 3);
  // A horizon is for output, which must not change the steps.
  CHECK(Parts(flood).next_clock({{stable / 3}, never, 0}).time == about(stable));
}

TEST_CASE("on dry land, the waves of the step's own rain limit it") {
  const double rate = 1e-4;
  const double dt = Parts(pond(0)).next_clock({{}, never, rate}).last_step;
  CHECK(dt * std::sqrt(g * rate * dt) == about(0.45 * 2));
}

TEST_CASE("so does the water outside a boundary") {
  Case flood = pond(0);
  Boundary& sea = flood.boundaries.emplace_back();
  sea.side = west;
  sea.type = BoundaryType::depth;
  sea.value = Series{{{0, 9}}};
  CHECK(Parts(flood).next_clock().last_step == about(0.45 * 2 / std::sqrt(g * 9)));
}

TEST_CASE("a step that was queued beyond the horizon, or would stall, is not taken") {
  Case flood = pond(1);
  flood.time.min_step = GENERATE(0.0, 10.0);
  Parts parts(flood);
  const Clock<double>& clock = parts.next_clock({{never, flood.time.min_step == 0 ? 0 : 1}, never, 0});
  CHECK_FALSE(clock.is_running);
  CHECK(clock.steps == 0);
  CHECK(clock.stall.seconds == about(flood.time.min_step == 0 ? -1 : 0.45 * 2 / std::sqrt(g)));
}

TEST_CASE("blocks sleep far from the water, and wake near it") {
  constexpr int side = Blocks::side;
  Case flood = pond(0, Index{5} * side, side);
  flood.initial.water.from = Formula{"x < 2 ? 1 : 0"};
  Parts parts(flood);
  const auto states = on_host(parts.local.dry_land.blocks().states);
  CHECK(states(0) == BlockState::wet);
  CHECK(states(3) == BlockState::asleep);
  CHECK(states(4) == BlockState::asleep);
}

namespace {

struct CountVisits {
  Blocks blocks;
  Tile tile;
  View1D<int> visits;

  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    const int columns = blocks.across * Blocks::side;
    blocks.for_each_part(tile, [&](const Tile& part) {
      for (int n = 0; n < part.rows * part.columns; ++n)
        ++visits((part.first_row + n / part.columns) * columns + part.first_column + n % part.columns);
    });
  }
};

}  // namespace

TEST_CASE("the parts of a tile cover each of its awake cells once") {
  constexpr int count = 4, cells = count * Blocks::side;
  const Box whole{0, 0, cells, cells};
  Dice dice;
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<BlockState> states(std::size_t{count} * count);
    for (BlockState& state : states) state = static_cast<BlockState>(dice.whole(0, 2));
    const Tile tile{dice.whole(0, 20), dice.whole(0, 20), dice.whole(1, cells - 20), dice.whole(1, cells - 20)};
    const View1D<int> visits("visits", whole.cells());
    Kokkos::parallel_for("visit", FlatRange(0, 1),
                         CountVisits{{{count, count}, to_device("states", states)}, tile, visits});

    const auto seen = on_host(visits);
    int wrong = 0;
    for (Index n = 0; n < whole.cells(); ++n) {
      const auto [j, i] = whole.cell_at(n);
      const bool is_due = Box{tile.first_row, tile.first_column, tile.rows, tile.columns}.contains({j, i}) &&
                          states[j / Blocks::side * count + i / Blocks::side] != BlockState::asleep;
      wrong += seen(n) == (is_due ? 1 : 0) ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a lone rank has no border, even on a periodic grid") {
  const Case flood = pond(1, 40, 40);
  const Regions regions({World(), {flood.grid, {true, true}, {}, 1}}, 1, true);
  CHECK(regions.border.empty());
  CHECK(regions.interior == flood.grid.box());
}

TEST_CASE("a rank asks for a new decomposition once it has stood idle for as long as a move takes") {
  const Case flood = pond(1);
  Balancer balancer(flood, World());
  balancer.note_decomposition(2.6);
  for (int step = 0; step < 100; ++step) balancer.note_step(1, 500, 500);
  for (int step = 0; step < 5; ++step) balancer.note_step(1, 250, 500);
  CHECK_FALSE(balancer.wishes_to_plan());
  balancer.note_step(1, 250, 500);
  CHECK(balancer.wishes_to_plan());
  // One rank cannot do better, and waits longer before it asks again.
  CHECK_FALSE(balancer.plan(whole_of(flood).decomposition, WorkMap(flood.grid.box()), 1e6));
  for (int step = 0; step < 6; ++step) balancer.note_step(1, 250, 500);
  CHECK_FALSE(balancer.wishes_to_plan());
}
