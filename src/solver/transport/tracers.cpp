#include "tracers.hpp"

#include "step/cell_faces.hpp"
#include "step/costs.hpp"

namespace freshet::detail {

/// Solves the faces again, once for all tracers, so that the step need not keep its fluxes. Only their mass is used, so
/// the compiler drops the rest.
template <class Scheme>
struct AdvectTracers {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = 1;

  Stage<Real> stage;
  TracerStage<Real> tracers;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE {
      team.for_each_batch(part, [&](int j, Batch batch) FRESHET_INLINE { advect(j, batch); });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void advect(int j, Batch batch) const {
    const StepSize<Real> step = stage.step();
    const Offset first = stage.layout.at(j, batch.first);
    PerLane<Real> by_west, by_east, by_south, by_north;
    batch.each([&](int n) FRESHET_INLINE {
      const Around<Real> layers =
          layers_entering(FacesOfCell<Scheme>(stage, j, batch.first + n, step).all(), step.dt_over_dx);
      by_west[n] = layers.west;
      by_east[n] = layers.east;
      by_south[n] = layers.south;
      by_north[n] = layers.north;
    });
    // The step has left the other cells dry, so they get 0 here.
    for (int tracer = 0; tracer < tracers.count; ++tracer) {
      const Real* from = tracers.from.of(tracer) + first;
      Real* to = tracers.to.of(tracer) + first;
      batch.each([&](int n) FRESHET_INLINE {
        to[n] = tracers.advected(stage, tracer, j, batch.first + n, {by_west[n], by_east[n], by_south[n], by_north[n]},
                                 values_around(from + n, stage.layout.pitch));
      });
    }
  }
};

/// Neighbours swap equal layers, in proportion to the lesser depth. So nothing passes a wall or a shore.
template <class Real>
struct DiffuseTracers {
  Stage<Real> stage;
  int count;
  Concentrations<Real> from, to;
  View1D<const TracerTraits> traits;
  double cell_area;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE {
      for (int tracer = 0; tracer < count; ++tracer) diffuse(team, part, tracer);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void diffuse(const Team& team, const Tile& cells, int tracer) const {
    const auto rate = static_cast<Real>(traits(tracer).diffusion * stage.clock(0).last_step / cell_area);
    team.for_each_cell(cells, [&](int j, int i) FRESHET_INLINE {
      const Offset k = stage.layout.at(j, i);
      const Real h = stage.from.h(k);
      const Around<Real> depths = values_around(&stage.from.h(k), stage.layout.pitch);
      const Around<Real> layers{rate * smaller(depths.west, h), rate * smaller(depths.east, h),
                                rate * smaller(depths.south, h), rate * smaller(depths.north, h)};
      Mixture<Real> mixture(h - ((layers.west + layers.east) + (layers.south + layers.north)), from.of(tracer)[k]);
      pour(mixture, layers, values_around(from.of(tracer) + k, stage.layout.pitch));
      to.of(tracer)[k] = mixture.concentration_in(h);
    });
  }
};

namespace {

std::vector<TracerTraits> traits_of(const Case& flood) {
  std::vector<TracerTraits> traits;
  traits.reserve(flood.tracers.size());
  for (const Tracer& tracer : flood.tracers) traits.push_back({tracer.diffusion, tracer.in_rain});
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
      traits_(to_device("freshet::solver::tracer_traits", traits_of(flood_))),
      inflows_(to_device("freshet::solver::tracer_inflows", inflows_of(flood_, curves_))),
      halo_(state.subdomain, 1, flood_.parallel.halo, flood_.tuning, state.timers),
      advect_(state.add_kernel("advection", {state.subdomain.layout.columns, state.subdomain.layout.rows},
                               Costs(flood_).advection)),
      diffuse_(state.add_kernel("diffusion", {state.subdomain.layout.columns, state.subdomain.layout.rows},
                                Costs(flood_).diffusion)) {}

template <class Real>
TracerStage<Real> Tracers<Real>::advance(const Stage<Real>& stage) {
  const TracerFields<Real>& copies = fields_.tracers;
  const bool diffuses = copies.diffused.values.size() > 0;
  if (diffuses) {
    diffuse_.launch(
        DiffuseTracers<Real>{stage, copies.count, copies.before, copies.diffused, traits_, flood_.grid.cell_area()});
    fill_halos(copies.diffused);
  }
  TracerStage<Real> tracers{.count = copies.count,
                            .from = diffuses ? copies.diffused : copies.before,
                            .to = copies.now,
                            .traits = traits_,
                            .inflows = inflows_,
                            .boundaries = static_cast<int>(flood_.boundaries.size())};
  with_scheme<Real>(flood_.scheme.flux, flood_.scheme.order, [&](auto scheme) {
    advect_.launch(AdvectTracers<decltype(scheme)>{stage, tracers});
  });
  return tracers;
}

template <class Real>
void Tracers<Real>::fill_halos(const Concentrations<Real>& concentrations) {
  for (int tracer = 0; tracer < fields_.tracers.count; ++tracer) halo_.exchange({{concentrations.field_of(tracer)}});
}

template class Tracers<float>;
template class Tracers<double>;

}  // namespace freshet::detail
