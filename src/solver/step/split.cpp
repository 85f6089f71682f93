// The plain variant, with SERGHEI's separate passes: x fluxes, y fluxes, update, sources and time step.
#include "cell_faces.hpp"
#include "complete_cells.hpp"
#include "costs.hpp"
#include "stepper.hpp"

namespace freshet::detail {

template <class Real, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each_awake_cell(const Stage<Real>& stage, const Team& team, const Tile& tile,
                                                     const Body& body) {
  stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE { team.for_each_cell(part, body); });
}

/// The flux through each cell's west face, or through its south face.
template <class Real>
struct FaceArrays {
  View1D<Real> mass, momentum_left, momentum_right, tangential;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> at(Offset k) const {
    return {mass(k), momentum_left(k), momentum_right(k), tangential(k)};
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
      const FaceFlux<Real> flux = FacesOfCell<Scheme>(stage, j, i, step).template flux<side>();
      faces.mass(k) = flux.mass;
      faces.momentum_left(k) = flux.momentum_left;
      faces.momentum_right(k) = flux.momentum_right;
      faces.tangential(k) = flux.tangential;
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

template <class Real>
struct ApplyFluxes {
  Stage<Real> stage;
  FaceArrays<Real> west, south;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const StepSize<Real> step = stage.step();
    for_each_awake_cell(stage, team, tile, [&](int j, int i) FRESHET_INLINE {
      const Offset k = stage.layout.at(j, i);
      stage.to.set(k, stage.advanced_if_inner(
                          j, i, {west.at(k), west.at(k + 1), south.at(k), south.at(k + stage.layout.pitch)}, step));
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
FaceArrays<Real> make_faces(const Layout& layout) {
  const auto make = [&] { return filled_array<Real>("freshet::solver::flux", layout.size(), 0); };
  return {make(), make(), make(), make()};
}

template <class Real>
struct SplitStepper final : Stepper<Real> {
  SplitStepper(const StepperSetting& setting, const Box& region, const Costs& costs)
      : scheme(setting.flood.scheme),
        flux_x(add_pass(setting, "flux_x", region, {0, 1}, costs.arrays(8) + costs.lone_face())),
        flux_y(add_pass(setting, "flux_y", region, {1, 0}, costs.arrays(8) + costs.lone_face())),
        update(add_pass(setting, "update", region, {}, costs.arrays(15) + costs.update)),
        sources(add_pass(setting, "sources", region, {}, costs.arrays(6) + costs.sources)),
        time_step(add_pass(setting, "time_step", region, {}, costs.arrays(3) + costs.inverse_depth + costs.wave_speed)),
        west(make_faces<Real>(setting.layout)),
        south(make_faces<Real>(setting.layout)) {}

  void advance(const Stage<Real>& stage) override {
    with_scheme<Real>(scheme.flux, scheme.order, [&](auto faces) {
      flux_x.launch(SolveFaces<decltype(faces), Side::west>{stage, west});
      flux_y.launch(SolveFaces<decltype(faces), Side::south>{stage, south});
    });
    update.launch(ApplyFluxes<Real>{stage, west, south});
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
