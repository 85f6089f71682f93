// The plain variant, with SERGHEI's separate passes: x fluxes, y fluxes, update, sources and time step.
#include "costs.hpp"
#include "finish.hpp"
#include "stepper.hpp"

namespace freshet::detail {

/// The flux through each cell's west face, or through its south face.
template <class Real>
struct FaceArrays {
  Array<Real> mass, momentum_left, momentum_right, tangential;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> at(Index k) const {
    return {mass(k), momentum_left(k), momentum_right(k), tangential(k)};
  }
};

template <class Scheme, Axis axis>
struct SolveFaces {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = teams_that_fit<Scheme>;

  Stage<Real> stage;
  FaceArrays<Real> faces;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const Real grid_speed = stage.grid_speed;
    team.for_each_cell(tile, [&](int j, int i) FRESHET_INLINE {
      const Index k = stage.layout.at(j, i);
      const FaceFlux<Real> flux = stage.template flux<Scheme>(k - stage.stride(axis), axis, grid_speed);
      faces.mass(k) = flux.mass;
      faces.momentum_left(k) = flux.momentum_left;
      faces.momentum_right(k) = flux.momentum_right;
      faces.tangential(k) = flux.tangential;
    });
  }
};

template <class Real>
struct ApplyFluxes {
  Stage<Real> stage;
  FaceArrays<Real> west, south;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    team.for_each_cell(tile, [&](int j, int i) FRESHET_INLINE {
      const Index k = stage.layout.at(j, i);
      stage.to.set(k, stage.advanced_if_inner(
                          j, i, {west.at(k), west.at(k + 1), south.at(k), south.at(k + stage.layout.pitch)}));
    });
  }
};

template <class Real>
struct ApplySources {
  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    team.for_each_batch(tile, [&](int j, Batch batch) FRESHET_INLINE {
      Finisher<Real> cells(stage, j, batch);
      batch.each([&](int n) FRESHET_INLINE { cells.set(n, stage.to.at(stage.layout.at(j, batch.first) + n)); });
      cells.finish();
    });
  }
};

template <class Real>
struct FindFastestWave {
  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.report(team, team.max_over_batches<Real>(tile, [&](int j, Batch batch) FRESHET_INLINE {
      return batch.max<Real>(
          [&](int n) FRESHET_INLINE { return wave_speed(stage.to.at(stage.layout.at(j, batch.first) + n)); });
    }));
  }
};

namespace {

template <class Real>
FaceArrays<Real> make_faces(const Layout& layout) {
  const auto make = [&] { return filled_array<Real>("freshet::solver::flux", layout.size(), 0); };
  return {make(), make(), make(), make()};
}

Kernel make_pass(const Case& flood, Timers& timers, const std::string& name, const Workload& workload, Cost cost) {
  return {timers,   "solver", name, flood.tuning.request_for(flood.tuning.kernels.contains(name) ? name : "step"),
          workload, cost};
}

template <class Real>
class SplitStepper final : public Stepper<Real> {
 public:
  SplitStepper(const Case& flood, const Layout& layout, const Costs& costs, Timers& timers)
      : scheme_(flood.scheme),
        flux_x_(
            make_pass(flood, timers, "flux_x", {layout.columns + 1, layout.rows}, costs.arrays(8) + costs.lone_face())),
        flux_y_(
            make_pass(flood, timers, "flux_y", {layout.columns, layout.rows + 1}, costs.arrays(8) + costs.lone_face())),
        update_(make_pass(flood, timers, "update", {layout.columns, layout.rows}, costs.arrays(15) + costs.update)),
        sources_(make_pass(flood, timers, "sources", {layout.columns, layout.rows}, costs.arrays(6) + costs.sources)),
        time_step_(make_pass(flood, timers, "time_step", {layout.columns, layout.rows},
                             costs.arrays(3) + costs.inverse_depth + costs.wave_speed)),
        west_(make_faces<Real>(layout)),
        south_(make_faces<Real>(layout)) {}

  void advance(const Stage<Real>& stage) override {
    with_scheme<Real>(scheme_, [&](auto scheme) {
      flux_x_.launch(SolveFaces<decltype(scheme), Axis::x>{stage, west_});
      flux_y_.launch(SolveFaces<decltype(scheme), Axis::y>{stage, south_});
    });
    update_.launch(ApplyFluxes<Real>{stage, west_, south_});
    sources_.launch(ApplySources<Real>{stage});
    if (stage.is_last) time_step_.launch(FindFastestWave<Real>{stage});
  }

  [[nodiscard]] std::vector<KernelKnobs> knobs() const override {
    return {flux_x_.knobs(), flux_y_.knobs(), update_.knobs(), sources_.knobs(), time_step_.knobs()};
  }

 private:
  Scheme scheme_;
  Kernel flux_x_, flux_y_, update_, sources_, time_step_;
  FaceArrays<Real> west_, south_;
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper<Real>> make_split(const Case& flood, const Layout& layout, Timers& timers) {
  return std::make_unique<SplitStepper<Real>>(flood, layout, Costs(flood), timers);
}

template std::unique_ptr<Stepper<float>> make_split(const Case&, const Layout&, Timers&);
template std::unique_ptr<Stepper<double>> make_split(const Case&, const Layout&, Timers&);

}  // namespace freshet::detail
