// The three kernels of culverts and pumps: gauge each end, settle each link's flow, and move the water.
#pragma once

#include "culvert.hpp"
#include "freshet/grid/exact_sum.hpp"
#include "sources/point_sources.hpp"

namespace freshet::detail {

struct LinkEnd {
  int first_cell, end_of_cells;  ///< of this rank's part, in the list of all ends' cells
  double cells, lowest_bed;      ///< on all ranks
};

/// Ends 2 n and 2 n + 1 are those of link n.
struct Link {
  bool is_pump;
  double share;  ///< of what its ends hold, as others may draw on the same cells
  Culvert culvert;
  Curve discharge;
  double start_level, stop_level;
};

/// Every rank works out the same.
struct LinkFlow {
  StructureReading reading;
  bool is_pumping = false;
  int giving = 0;              ///< the end
  double part = 0, layer = 0;  ///< of what each of its cells holds, and for each cell of the other
};

/// What the ends hold, in whole numbers, which add up exactly in any order. Only depth that has been counted is taken.
struct EndSums {
  static constexpr double units = 0x1p32;
  enum Slot { depth, moment, first_tracer };

  View1D<std::int64_t> values;
  int slots;

  KOKKOS_FUNCTION static std::int64_t counted(double value) { return static_cast<std::int64_t>(value * units); }
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t* of(int end) const { return &values(end * slots); }
  /// As a layer over one cell.
  [[nodiscard]] KOKKOS_FUNCTION double water(int end) const { return static_cast<double>(of(end)[depth]) / units; }
  /// The mean level over the lowest bed, weighted by depth, so that a film on a bank hardly counts.
  [[nodiscard]] KOKKOS_FUNCTION double head(int end) const {
    return static_cast<double>(of(end)[moment]) / larger(static_cast<double>(of(end)[depth]), 1.0);
  }
  /// In the tracer's unit.
  [[nodiscard]] KOKKOS_FUNCTION double concentration(int end, int tracer) const {
    const std::int64_t* parts = of(end) + first_tracer + 3 * tracer;
    return ExactSum{parts[0], parts[1], parts[2]}.value_as_it_stands() / water(end);
  }
};

template <class Real>
struct GaugeEnds {
  Stage<Real> stage;
  View1D<const LinkEnd> ends;
  View1D<const Index> cells;
  EndSums sums;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    team.for_each_item(tile, [&](int number) {
      const LinkEnd end = ends(number);
      std::int64_t depth = 0, moment = 0;
      for (int n = end.first_cell; n < end.end_of_cells; ++n) {
        const double h = stage.to.h(cells(n));
        depth += EndSums::counted(h);
        moment += EndSums::counted(h * (h + (stage.bed(cells(n)) - end.lowest_bed)));
      }
      std::int64_t* slot = sums.of(number);
      *slot++ = depth, *slot++ = moment;
      for (int tracer = 0; tracer < stage.tracers.count; ++tracer) {
        ExactSum amount;
        for (int n = end.first_cell; n < end.end_of_cells; ++n) {
          amount.add(static_cast<double>(EndSums::counted(stage.to.h(cells(n)))) / EndSums::units *
                     (stage.tracers.to.of(tracer)[cells(n)] / stage.tracers.traits(tracer).unit));
        }
        *slot++ = amount.coarse, *slot++ = amount.middle, *slot++ = amount.fine;
      }
    });
  }
};

/// Before the first step it only takes the readings.
template <class Real>
struct SettleLinks {
  static constexpr int teams_per_multiprocessor = 1;

  View1D<const Clock<Real>> clock;
  View1D<const Link> links;
  View1D<const LinkEnd> ends;
  EndSums sums;
  View1D<LinkFlow> flows;
  double cell_area;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (clock(0).is_running) team.for_each_item(tile, [&](int n) { settle(n, links(n), flows(n)); });
  }

  KOKKOS_FUNCTION void settle(int n, const Link& link, LinkFlow& flow) const {
    const auto level_of = [&](int end) { return ends(end).lowest_bed + sums.head(end); };
    const int in = link.is_pump || level_of(2 * n) >= level_of(2 * n + 1) ? 0 : 1;
    const int giving = 2 * n + in, taking = 2 * n + 1 - in;
    const double high = level_of(giving), low = level_of(taking), water = sums.water(giving);
    const double surface = water / larger(sums.head(giving), trace_depth<double>);  // in cells, at the least
    const double time = clock(0).time, dt = clock(0).last_step;

    const bool runs = flow.is_pumping || high >= link.start_level;
    const double wanted = !link.is_pump ? link.culvert.discharge(in, high, low)
                          : runs        ? link.discharge.mean_over(time - dt, time)
                                        : 0;
    // What would bring the level down to where a pump stops, or a culvert's two levels together.
    const double most = link.is_pump ? larger(high - link.stop_level, 0.0) * surface
                                     : (high - low) * surface * ends(taking).cells / (surface + ends(taking).cells);
    const double moved = smaller(wanted * dt / cell_area, link.share * smaller(most, water));
    const double discharge = dt > 0 ? moved * cell_area / dt : smaller(most, water) > 0 ? wanted : 0;
    flow = {{in == 0 ? discharge : 0 - discharge, level_of(2 * n), level_of(2 * n + 1)},
            dt > 0 ? runs && moved < link.share * most : flow.is_pumping,
            giving,
            moved > 0 ? moved / water : 0,
            moved / ends(taking).cells};
  }
};

/// A cell may belong to several ends. It gives to all before it takes from any.
template <class Real>
struct MoveThroughLinks {
  Stage<Real> stage;
  View1D<const Index> cells;
  View1D<const int> first_end, ends;
  View1D<const LinkFlow> flows;
  EndSums sums;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (stage.is_running()) stage.report(team, team.max_over_items<Real>(tile, [&](int n) { return move(n); }));
  }

  [[nodiscard]] KOKKOS_FUNCTION Real move(int n) const {
    double part = 0, layer = 0;
    for (int m = first_end(n); m < first_end(n + 1); ++m) {
      const LinkFlow& flow = flows(ends(m) / 2);
      flow.giving == ends(m) ? part += flow.part : layer += flow.layer;
    }
    if (part + layer == 0) return 0;
    const Index k = cells(n);
    Conserved<Real> cell = stage.to.at(k);
    if (part > 0)
      cell = drained(cell, static_cast<Real>(part * static_cast<double>(EndSums::counted(cell.h)) / EndSums::units));
    const Real left = cell.h;
    cell.h += static_cast<Real>(layer);

    for (int tracer = 0; tracer < stage.tracers.count; ++tracer) {
      Real& concentration = stage.tracers.to.of(tracer)[k];
      Mixture<Real> mixture(left, concentration);
      for (int m = first_end(n); m < first_end(n + 1); ++m) {
        const LinkFlow& flow = flows(ends(m) / 2);
        if (flow.giving == ends(m) || flow.layer == 0) continue;
        mixture.add(static_cast<Real>(flow.layer),
                    static_cast<Real>(sums.concentration(flow.giving, tracer) * stage.tracers.traits(tracer).unit));
      }
      concentration = mixture.concentration_in(cell.h);
    }
    return store_again(stage, k, cell);
  }
};

}  // namespace freshet::detail
