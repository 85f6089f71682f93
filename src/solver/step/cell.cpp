// The simplest variant: one pass, with no scratch and no barrier. Each cell solves its own four faces, so every face is
// solved twice.
#include "cell_faces.hpp"
#include "complete_cells.hpp"
#include "costs.hpp"
#include "four_per_lane.hpp"
#include "stepper.hpp"

namespace freshet::detail {

template <class Scheme>
struct StepCells {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = Scheme::order == 1 ? 2 : 1;

  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.find_fastest_wave(team, tile, [&](int j, Batch batch) FRESHET_INLINE {
      const StepSize<Real> step = stage.step();
      CellBatch<Real> cells(stage.layout, j, batch);
      FourPerLane<Around, Real> layers, spares;
      stage.advance(cells, step, [&](int n) FRESHET_INLINE {
        const SolvedFaces<Real> faces = FacesOfCell<Scheme>(stage, j, batch.first + n, step).all();
        layers.set(n, crossings_of(faces, step.dt_over_dx).layers);
        spares.set(n, crossings_of(faces, step.dt_over_dx).spares);
        return faces;
      });
      advect_tracers<Scheme::order>(stage, cells, [&](int n) FRESHET_INLINE {
        return Crossings<Real>{layers[n], spares[n]};
      });
      return complete_cells(stage, cells);
    });
  }
};

template <class Real>
struct CellStepper final : Stepper<Real> {
  CellStepper(const StepperSetting& setting, const std::string& name, const std::vector<Box>& region,
              const Costs& costs)
      : scheme(setting.flood.scheme),
        kernel(this->kernels.emplace_back(setting.timers, "solver", name, setting.tuning.request_for(name),
                                          Workload{setting.layout.columns, setting.layout.rows},
                                          costs.one_pass() + costs.own_faces())) {
    kernel.cover(region);
  }

  void advance(const Stage<Real>& stage) override {
    with_scheme<Real>(scheme.flux, scheme.order, [&](auto faces) { kernel.launch(StepCells<decltype(faces)>{stage}); });
  }

  Scheme scheme;
  Kernel& kernel;
};

template <class Real>
std::unique_ptr<Stepper<Real>> make_cell(const StepperSetting& setting, const std::string& name,
                                         const std::vector<Box>& region) {
  return std::make_unique<CellStepper<Real>>(setting, name, region, Costs(setting.flood));
}

template std::unique_ptr<Stepper<float>> make_cell(const StepperSetting&, const std::string&, const std::vector<Box>&);
template std::unique_ptr<Stepper<double>> make_cell(const StepperSetting&, const std::string&, const std::vector<Box>&);

}  // namespace freshet::detail
