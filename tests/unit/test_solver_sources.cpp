#include "boundary/cross_section.hpp"
#include "pond.hpp"

using namespace freshet;
using namespace freshet::detail;

namespace {

/// The source terms of the step that the clock has chosen, on the south-west cell alone.
struct ApplySourceTerms {
  Stage<double> stage;

  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    CellBatch<double> cells(stage.layout, 0, {0, 1});
    cells.set(0, stage.from.at(cells.first));
    stage.source_terms.apply(cells, stage.step());
    stage.to.set(cells.first, cells.at(0));
  }
};

constexpr double dt = 0.125;

Conserved<double> after_source_terms(Parts& parts) {
  REQUIRE(parts.next_clock({{}, dt, 0}).last_step == dt);
  const State<double>& state = parts.local.fields.now;
  Kokkos::parallel_for("source_terms", FlatRange(0, 1), ApplySourceTerms{parts.local.stage(state, state)});
  return {parts.saved("depth")[0], parts.saved("discharge_x")[0], parts.saved("discharge_y")[0]};
}

}  // namespace

TEST_CASE("wind gives the momentum of its stress to all but sheltered water") {
  const double depth = GENERATE(0.005, 1.0);
  Case flood = pond(depth);
  flood.wind = {{Series{{{0, 12}}}, Series{{{0, -16}}}}, 0.002, 0.01};
  Parts parts(flood);
  const Conserved<double> cell = after_source_terms(parts);
  const double pull = depth > 0.01 ? 1.225 / 1000 * 0.002 * 20 * dt : 0;
  CHECK(cell.h == depth);
  CHECK(cell.hu == about(12 * pull, 0));
  CHECK(cell.hv == about(-16 * pull, 0));
}

TEST_CASE("soil takes what it can, no more than is there, and leaves the velocity") {
  const double depth = GENERATE(1e-4, 1.0);
  Case flood = pond(depth);
  flood.initial.velocity[0].from = 0.5;
  flood.infiltration = {SoilModel::constant, {{Formula{"36000 * x"}}}};  // 1 cm/s in the first cell
  Parts parts(flood);
  const Conserved<double> cell = after_source_terms(parts);
  const double taken = std::min(depth, 0.01 * dt);
  CHECK(cell.h == about(depth - taken));
  CHECK(cell.hu == about(0.5 * cell.h));
  CHECK(parts.saved("infiltrated_depth")[0] == about(taken));
}

TEST_CASE("rain is counted on the active cells, from one break to the next") {
  Case flood = pond(0);
  flood.bed.from = Formula{"x < 2 ? nodata : 0"};
  flood.rain.rate = Series{{{0, 36}, {100, 72}}};
  Parts parts(flood);
  Rainfall<double>& rainfall = parts.local.rainfall;
  const double area = 5 * 4 * 4;
  CHECK(rainfall.interval_end() == 100);
  rainfall.start_interval(100, rainfall.fallen_by(100));
  CHECK(rainfall.interval_end() == never);
  CHECK(rainfall.heaviest() == about(2e-5, 0));
  CHECK(rainfall.fallen_by(150) == about(area * (1e-5 * 100 + 2e-5 * 50)));
}

TEST_CASE("a sink takes no more than its cell holds, and books what it took") {
  const double discharge = GENERATE(8.0, -8.0, -800.0);
  Case flood = pond(1);
  Source& source = flood.sources.emplace_back();
  source.at = Point{3, 1};
  source.discharge = {{{0, discharge}}};
  Parts parts(flood);
  REQUIRE(parts.next_clock({{}, dt, 0}).last_step == dt);
  parts.local.point_sources.apply(parts.local.stage({}, parts.local.fields.now));
  const double gain = std::max(discharge * dt / 4, -1.0);
  const Flow booked = parts.local.point_sources.totals.flows(0)[0];
  CHECK(parts.saved("depth")[1] == 1 + gain);
  CHECK(booked.in - booked.out == gain);
}

TEST_CASE("the rating of a rectangular inlet gives its critical depth") {
  const Series rating = critical_depths(World(), {3, 3, 3, 50}, 3, 2);
  const Curve depth{rating.rows.data(), static_cast<int>(rating.rows.size())};
  for (const double discharge : {0.1, 6.0, 200.0})  // Its rows are 20 % apart, with straight lines between.
    CHECK(depth.at(discharge) == Approx(std::cbrt(std::pow(discharge / 6, 2) / g)).epsilon(0.005));
}
