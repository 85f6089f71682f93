// Readings at gauges, lines and weirs. `overshoot` is the fraction of the last step that lies after the time wanted.
#pragma once

#include "freshet/grid/exact_sum.hpp"
#include "freshet/numerics/mixture.hpp"
#include "state/subdomain_state.hpp"
#include "step/cell_faces.hpp"

namespace freshet::detail {

/// Gives `now` itself if `overshoot` is 0.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION double interpolated(Real now, Real before, double overshoot) {
  return now - overshoot * (static_cast<double>(now) - before);
}

/// A tracer between two states. What changes linearly is its amount.
template <class Real>
struct TracerSample {
  View1D<const Real> h, h_before, now, before;
  double overshoot;

  TracerSample(const Fields<Real>& fields, int tracer, double overshoot)
      : h(fields.now.h),
        h_before(fields.before.h),
        now(fields.tracers.now.field_of(tracer)),
        before(fields.tracers.before.field_of(tracer)),
        overshoot(overshoot) {}

  /// Per square metre.
  [[nodiscard]] KOKKOS_FUNCTION double amount(Index k) const {
    return interpolated(double{h(k)} * now(k), double{h_before(k)} * before(k), overshoot);
  }
  /// The concentration.
  KOKKOS_FUNCTION double operator()(Index k) const {
    Mixture<double> mixture((1 - overshoot) * h(k), now(k));
    mixture.add(overshoot * h_before(k), before(k));
    return mixture.concentration_in(1);
  }
};

struct ProbedFace {
  int j, i;
  bool is_east;  ///< of that cell; else north
};

template <class Real>
struct ReadGauges {
  View1D<const Real> bed;
  State<Real> now, before;
  double overshoot;
  View1D<const Index> cells;
  View1D<GaugeReading> readings;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const Index k = cells(n);
    if (k < 0) return;
    const double h = interpolated(now.h(k), before.h(k), overshoot);
    const Water<double> water = water_of<double>(
        {h, interpolated(now.hu(k), before.hu(k), overshoot), interpolated(now.hv(k), before.hv(k), overshoot)});
    readings(n) = {h, bed(k) + h, water.normal, water.tangential};
  }
};

template <class Scheme>
struct ReadFaces {
  using Real = typename Scheme::Real;

  Stage<Real> now, before;
  Crests crests;
  StepSize<Real> step;
  double overshoot;
  View1D<const ProbedFace> faces;
  View1D<StructureReading> readings;  ///< per metre, and from the west or the south

  KOKKOS_FUNCTION void operator()(Index n) const {
    const ProbedFace face = faces(n);
    const Offset k = now.layout.at(face.j, face.i);
    const auto level = [&](Offset at) {
      return now.bed(at) + interpolated(now.from.h(at), before.from.h(at), overshoot);
    };
    const auto flow = [&](const Stage<Real>& stage) {
      return face.is_east ? discharge<east>(stage, face) : discharge<north>(stage, face);
    };
    readings(n) = {interpolated(flow(now), flow(before), overshoot), level(k),
                   level(k + (face.is_east ? 1 : now.layout.pitch))};
  }

  template <Side side>
  [[nodiscard]] KOKKOS_FUNCTION Real discharge(const Stage<Real>& stage, ProbedFace face) const {
    const FacesOfCell<Scheme> cell(stage, face.j, face.i, step);
    const LimitedFlux<Real> ordinary = cell.template flux<side>();
    const int weir = crests.find(stage.layout.at(face.j, face.i), side);
    if (weir == Crests::none) return ordinary.mass;
    const double time = stage.clock(0).time - overshoot * stage.clock(0).last_step;
    return over_crest<Scheme, side>(cell, crests.faces(weir).template at<Real>(time), ordinary).mass;
  }
};

template <class Real>
class Probes {
 public:
  explicit Probes(const SubdomainState<Real>& state)
      : flood_(state.flood),
        fields_(state.fields),
        world_(state.subdomain.world),
        crests_(state.crests),
        lines_(state.lists.lines) {
    const Subdomain& subdomain = state.subdomain;
    std::vector<Index> cells;
    cells.reserve(flood_.output.gauges.size());
    for (const Gauge& gauge : flood_.output.gauges)
      cells.push_back(subdomain.box.contains(gauge.cell) ? subdomain.at(gauge.cell) : -1);
    gauge_cells_ = to_device("freshet::solver::gauge_cells", cells);
    readings_ = {"freshet::solver::gauge_readings", cells.size()};
    concentrations_ = {"freshet::solver::gauge_readings", flood_.tracers.empty() ? 0 : cells.size()};
    lines_.resize(flood_.output.lines.size() + flood_.structures.size());
    for (const WeirFace& face : state.lists.weirs) {
      if (subdomain.box.contains(face.cell)) lines_[flood_.output.lines.size() + face.structure].push_back(face);
    }
    std::vector<ProbedFace> faces;
    for (const auto& line : lines_) {
      for (const LineFace& face : line) {
        faces.push_back({static_cast<int>(face.cell.j - subdomain.box.first_row),
                         static_cast<int>(face.cell.i - subdomain.box.first_column), face.side == east});
      }
    }
    faces_ = to_device("freshet::solver::line_faces", faces);
    at_faces_ = {"freshet::solver::line_discharges", faces.size()};
  }

  /// Collective.
  [[nodiscard]] std::vector<GaugeReading> gauges(double overshoot) const {
    const int count = gauge_cells_.extent_int(0);
    if (count == 0) return {};

    Kokkos::parallel_for(
        "freshet::solver::gauges", FlatRange(0, count),
        ReadGauges<Real>{fields_.bed, fields_.now, fields_.before, overshoot, gauge_cells_, readings_.device});
    readings_.fetch();
    const auto& mine = readings_.host;
    std::vector<double> all;
    // Adding 0 turns -0 into 0, as a sum over several ranks would.
    for (int n = 0; n < count; ++n)
      all.insert(all.end(), {mine(n).depth, mine(n).level + 0.0, mine(n).u + 0.0, mine(n).v + 0.0});
    world_.sum(all);
    std::vector<GaugeReading> readings;
    for (std::size_t n = 0; n < all.size(); n += 4) readings.push_back({all[n], all[n + 1], all[n + 2], all[n + 3]});
    return readings;
  }

  /// Collective. At each gauge.
  [[nodiscard]] std::vector<double> concentrations(const TracerSample<Real>& tracer) const {
    const View1D<const Index> cells = gauge_cells_;
    const View1D<double> readings = concentrations_.device;
    Kokkos::parallel_for(
        "freshet::solver::gauges", FlatRange(0, cells.extent_int(0)),
        KOKKOS_LAMBDA(Index n) { readings(n) = cells(n) < 0 ? 0 : tracer(cells(n)); });
    concentrations_.fetch();
    std::vector<double> all(concentrations_.host.data(), concentrations_.host.data() + cells.size());
    world_.sum(all);
    return all;
  }

  /// Collective. For each line and then each structure, with the mean levels on its left and on its right. `now` and
  /// `before` read from the two states.
  [[nodiscard]] std::vector<StructureReading> across_lines(const Stage<Real>& now, const Stage<Real>& before,
                                                           StepSize<Real> step, double overshoot) const {
    with_scheme<Real>(flood_.scheme.flux, flood_.scheme.order, [&](auto scheme) {
      Kokkos::parallel_for(
          "freshet::solver::lines", FlatRange(0, faces_.extent_int(0)),
          ReadFaces<decltype(scheme)>{now, before, crests_, step, overshoot, faces_, at_faces_.device});
    });
    at_faces_.fetch();
    enum Sum { discharge, left, right, faces, sums_of_line };
    std::vector<ExactSum> sums(sums_of_line * lines_.size());
    for (std::size_t line = 0, n = 0; line < lines_.size(); ++line) {
      ExactSum* sum = &sums[sums_of_line * line];
      for (const LineFace& face : lines_[line]) {
        const StructureReading at = at_faces_.host(n++);
        sum[discharge].add(face.sign * at.discharge);
        sum[face.sign > 0 ? left : right].add(at.level_from);
        sum[face.sign > 0 ? right : left].add(at.level_to);
        sum[faces].add(1);
      }
    }
    sum_over_ranks(world_, sums);
    std::vector<StructureReading> readings;
    for (auto sum = sums.begin(); sum != sums.end(); sum += sums_of_line) {
      const double count = std::max(sum[faces].value(), 1.0);
      readings.push_back(
          {sum[discharge].value() * flood_.grid.cell_size, sum[left].value() / count, sum[right].value() / count});
    }
    return readings;
  }

 private:
  const Case& flood_;
  const Fields<Real>& fields_;
  World world_;
  Crests crests_;
  View1D<const Index> gauge_cells_;  // -1 on other ranks
  std::vector<std::vector<LineFace>> lines_;
  View1D<const ProbedFace> faces_;  // of one line after another
  Mirrored<GaugeReading> readings_;
  Mirrored<double> concentrations_;
  Mirrored<StructureReading> at_faces_;
};

}  // namespace freshet::detail
