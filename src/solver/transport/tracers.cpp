#include "tracers.hpp"

#include "advection.hpp"
#include "step/costs.hpp"

namespace freshet::detail {

/// Neighbours swap equal layers, in proportion to the lesser depth. So nothing passes a wall or a shore. Nor
/// does anything pass a weir.
template <class Real>
struct DiffuseTracers {
  Stage<Real> stage;
  Concentrations<Real> from, to;
  Crests crests;
  double cell_area;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE {
      for (int tracer = 0; tracer < stage.tracers.count; ++tracer) diffuse(team, part, tracer);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void diffuse(const Team& team, const Tile& cells, int tracer) const {
    const auto rate = static_cast<Real>(stage.tracers.traits(tracer).diffusion * stage.clock(0).last_step / cell_area);
    const auto mix = [&](Offset k, Around<Real> depths) FRESHET_INLINE {
      const Real h = stage.from.h(k);
      const Around<Real> layers{rate * smaller(depths.west, h), rate * smaller(depths.east, h),
                                rate * smaller(depths.south, h), rate * smaller(depths.north, h)};
      Mixture<Real> mixture(h - ((layers.west + layers.east) + (layers.south + layers.north)), from.of(tracer)[k]);
      pour(mixture, layers, values_around(from.of(tracer) + k, stage.layout.pitch));
      to.of(tracer)[k] = mixture.concentration_in(h);
    };
    team.for_each_batch(cells, [&](int j, Batch batch) FRESHET_INLINE {
      const Offset first = stage.layout.at(j, batch.first);
      const auto depths = [&](int n)
                              FRESHET_INLINE { return values_around(&stage.from.h(first + n), stage.layout.pitch); };
      batch.each([&](int n) FRESHET_INLINE { mix(first + n, depths(n)); });
      if (crests.faces.size() == 0) return;
      stage.outer_cells.for_each(j, batch, [&](int n) {
        const auto open = [&](int side, Real depth) {
          return crests.find(first + n, side) == Crests::none ? depth : 0;
        };
        const Around<Real> all = depths(n);
        mix(first + n, {open(west, all.west), open(east, all.east), open(south, all.south), open(north, all.north)});
      });
    });
  }
};

namespace {

std::vector<TracerTraits> traits_of(const Case& flood, const std::vector<double>& units) {
  std::vector<TracerTraits> traits(units.size());
  for (std::size_t n = 0; n < units.size(); ++n)
    traits[n] = {flood.tracers[n].diffusion, flood.tracers[n].in_rain, units[n]};
  return traits;
}

std::vector<Curve> inflows_of(const Case& flood, Curves& curves) {
  std::vector<Curve> inflows;
  for (const std::string& name : flood.opening_names()) {
    for (const Tracer& tracer : flood.tracers)
      inflows.push_back(tracer.inflow.contains(name) ? curves.add(tracer.inflow.at(name)) : Curve{});
  }
  return inflows;
}

}  // namespace

template <class Real>
Tracers<Real>::Tracers(SubdomainState<Real>& state)
    : flood_(state.flood),
      fields_(state.fields),
      crests_(state.crests),
      traits_(to_device("freshet::solver::tracer_traits", traits_of(flood_, fields_.tracers.units))),
      inflows_(to_device("freshet::solver::tracer_inflows", inflows_of(flood_, curves_))),
      halo_(state.subdomain, flood_.scheme.order, flood_.parallel.halo, flood_.tuning, state.timers, state.corners()),
      diffuse_(state.add_kernel("diffusion", {state.subdomain.layout.columns, state.subdomain.layout.rows},
                                Costs(flood_).diffusion)) {}

template <class Real>
TracerStage<Real> Tracers<Real>::stage() const {
  const TracerFields<Real>& copies = fields_.tracers;
  return {.count = copies.count,
          .from = copies.diffuse() ? copies.diffused : copies.before,
          .to = copies.now,
          .soaked_before = copies.soaked_before,
          .soaked = copies.soaked,
          .traits = traits_,
          .inflows = inflows_,
          .boundaries = static_cast<int>(flood_.boundaries.size())};
}

template <class Real>
void Tracers<Real>::diffuse(const Stage<Real>& stage) {
  const TracerFields<Real>& copies = fields_.tracers;
  diffuse_.launch(DiffuseTracers<Real>{stage, copies.before, copies.diffused, crests_, flood_.grid.cell_area()});
  fill_halos(copies.diffused);
}

template <class Real>
void Tracers<Real>::fill_halos(const Concentrations<Real>& concentrations) {
  for (int tracer = 0; tracer < fields_.tracers.count; ++tracer) halo_.exchange({{concentrations.field_of(tracer)}});
}

template class Tracers<float>;
template class Tracers<double>;

}  // namespace freshet::detail
