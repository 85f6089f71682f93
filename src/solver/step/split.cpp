// The plain variant, with SERGHEI's separate passes: x fluxes, y fluxes, update, sources and time step.
#include "cell_faces.hpp"
#include "complete_cells.hpp"
#include "costs.hpp"
#include "stepper.hpp"

namespace freshet::detail {

/// The flux through each cell's west face, or through its south face.
template <class Real>
struct FaceArrays {
  View1D<Real> mass, momentum_left, momentum_right, tangential;
  View1D<Real> spare;  ///< at order 2

  template <int order>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION LimitedFlux<Real> at(Offset k) const {
    return {{mass(k), momentum_left(k), momentum_right(k), tangential(k)}, order == 2 ? spare(k) : Real(0)};
  }
};

template <class Scheme, Side side>
struct SolveFaces {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = teams_that_fit<Scheme>;

  Stage<Real> stage;
  FaceArrays<Real> faces;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const StepSize<Real> step = stage.step();
    const auto solve = [&](int j, int i) FRESHET_INLINE {
      const Offset k = stage.layout.at(j, i);
      const LimitedFlux<Real> flux = FacesOfCell<Scheme>(stage, j, i, step).template flux<side>();
      faces.mass(k) = flux.mass;
      faces.momentum_left(k) = flux.momentum_left;
      faces.momentum_right(k) = flux.momentum_right;
      faces.tangential(k) = flux.tangential;
      if (Scheme::order == 2) faces.spare(k) = flux.spare;
    };
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE {
      team.for_each_cell(part, solve);
      // The faces at its far end belong to the next cells, which will not solve them if they are asleep.
      const Tile far = side == west ? Tile{part.first_row, part.first_column + part.columns, part.rows, 1}
                                    : Tile{part.first_row + part.rows, part.first_column, 1, part.columns};
      team.for_each_item({0, 0, 1, far.rows * far.columns}, [&](int n) {
        const int j = far.first_row + (side == west ? n : 0), i = far.first_column + (side == west ? 0 : n);
        if (!stage.blocks.is_awake(j, i)) solve(j, i);
      });
    });
  }
};

template <class Real, int order>
struct ApplyFluxes {
  Stage<Real> stage;
  FaceArrays<Real> west, south;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const StepSize<Real> step = stage.step();
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE {
      team.for_each_batch(part, [&](int j, Batch batch) FRESHET_INLINE {
        CellBatch<Real> cells(stage.layout, j, batch);
        const auto faces = [&](int n) FRESHET_INLINE {
          const Offset k = cells.first + n;
          return SolvedFaces<Real>{west.template at<order>(k), west.template at<order>(k + 1),
                                   south.template at<order>(k), south.template at<order>(k + stage.layout.pitch)};
        };
        stage.advance(cells, step, faces);
        advect_tracers<order>(stage, cells,
                              [&](int n) FRESHET_INLINE { return crossings_of(faces(n), step.dt_over_dx); });
        batch.each([&](int n) FRESHET_INLINE { stage.to.set(cells.first + n, cells.at(n)); });
      });
    });
  }
};

template <class Real>
struct ApplySources {
  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE {
      team.for_each_batch(part, [&](int j, Batch batch) FRESHET_INLINE {
        CellBatch<Real> cells(stage.layout, j, batch);
        cells.set_each([&](int n) FRESHET_INLINE { return stage.to.at(cells.first + n); });
        complete_cells(stage, cells);
      });
    });
  }
};

template <class Real>
struct FindFastestWave {
  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.find_fastest_wave(team, tile, [&](int j, Batch batch) FRESHET_INLINE {
      return batch.max<Real>(
          [&](int n) FRESHET_INLINE { return wave_speed(stage.to.at(stage.layout.at(j, batch.first) + n)); });
    });
  }
};

template <class Real>
FaceArrays<Real> make_faces(const Layout& layout, int order) {
  const auto make = [&] { return filled_array<Real>("freshet::solver::flux", layout.size(), 0); };
  return {make(), make(), make(), make(), order == 2 ? make() : View1D<Real>()};
}

template <class Real>
struct SplitStepper final : Stepper<Real> {
  SplitStepper(const StepperSetting& setting, const Box& region, const Costs& costs)
      : scheme(setting.flood.scheme),
        arrays(split_flux_arrays(scheme.order)),
        flux_x(add_pass(setting, "flux_x", region, {0, 1}, costs.arrays(4 + arrays / 2) + costs.lone_face())),
        flux_y(add_pass(setting, "flux_y", region, {1, 0}, costs.arrays(4 + arrays / 2) + costs.lone_face())),
        update(add_pass(setting, "update", region, {}, costs.arrays(7 + arrays) + costs.update + costs.advection)),
        sources(add_pass(setting, "sources", region, {}, costs.arrays(6) + costs.sources)),
        time_step(add_pass(setting, "time_step", region, {}, costs.arrays(3) + costs.inverse_depth + costs.wave_speed)),
        west(make_faces<Real>(setting.layout, scheme.order)),
        south(make_faces<Real>(setting.layout, scheme.order)) {}

  void advance(const Stage<Real>& stage) override {
    with_scheme<Real>(scheme.flux, scheme.order, [&](auto faces) {
      flux_x.launch(SolveFaces<decltype(faces), Side::west>{stage, west});
      flux_y.launch(SolveFaces<decltype(faces), Side::south>{stage, south});
      update.launch(ApplyFluxes<Real, decltype(faces)::order>{stage, west, south});
    });
    sources.launch(ApplySources<Real>{stage});
    time_step.launch(FindFastestWave<Real>{stage});
  }

  /// Over the region, and `more` cells to its north and east.
  Kernel& add_pass(const StepperSetting& setting, const std::string& name, Box region, CellIndex more, Cost cost) {
    if (region.cells() > 0)
      region = {region.first_row, region.first_column, region.rows + more.j, region.columns + more.i};
    Kernel& kernel =
        this->kernels.emplace_back(setting.timers, "solver", name,
                                   setting.tuning.request_for(setting.tuning.kernels.contains(name) ? name : "step"),
                                   Workload{static_cast<int>(region.columns), static_cast<int>(region.rows)}, cost);
    kernel.cover({region});
    return kernel;
  }

  Scheme scheme;
  int arrays;
  Kernel &flux_x, &flux_y, &update, &sources, &time_step;
  FaceArrays<Real> west, south;
};

template <class Real>
std::unique_ptr<Stepper<Real>> make_split(const StepperSetting& setting, const Box& region) {
  return std::make_unique<SplitStepper<Real>>(setting, region, Costs(setting.flood));
}

template std::unique_ptr<Stepper<float>> make_split(const StepperSetting&, const Box&);
template std::unique_ptr<Stepper<double>> make_split(const StepperSetting&, const Box&);

}  // namespace freshet::detail
