// The simplest variant: one pass, with no scratch and no barrier. Each cell solves its own four faces, so every face is
// solved twice.
#include "costs.hpp"
#include "finish.hpp"
#include "stepper.hpp"

namespace freshet::detail {

template <class Scheme>
struct StepCells {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = Scheme::order == 1 ? 2 : 1;

  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const Real grid_speed = stage.grid_speed;
    stage.report(team, team.max_over_batches<Real>(tile, [&](int j, Batch batch) FRESHET_INLINE {
      Finisher<Real> cells(stage, j, batch);
      batch.each([&](int n) FRESHET_INLINE {
        cells.set(
            n, stage.advanced_if_inner(j, batch.first + n, faces_of(stage.layout.at(j, batch.first) + n, grid_speed)));
      });
      return cells.finish();
    }));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION CellFaces<Real> faces_of(Index k, Real grid_speed) const {
    return {stage.template flux<Scheme>(k - 1, Axis::x, grid_speed),
            stage.template flux<Scheme>(k, Axis::x, grid_speed),
            stage.template flux<Scheme>(k - stage.layout.pitch, Axis::y, grid_speed),
            stage.template flux<Scheme>(k, Axis::y, grid_speed)};
  }
};

namespace {

template <class Real>
class CellStepper final : public Stepper<Real> {
 public:
  CellStepper(const Case& flood, const Layout& layout, const Costs& costs, Timers& timers)
      : scheme_(flood.scheme),
        kernel_(timers, "solver", "step", flood.tuning.request_for("step"), {layout.columns, layout.rows},
                costs.one_pass() + costs.own_faces()) {}

  void advance(const Stage<Real>& stage) override {
    with_scheme<Real>(scheme_, [&](auto scheme) { kernel_.launch(StepCells<decltype(scheme)>{stage}); });
  }
  [[nodiscard]] std::vector<KernelKnobs> knobs() const override { return {kernel_.knobs()}; }

 private:
  Scheme scheme_;
  Kernel kernel_;
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper<Real>> make_cell(const Case& flood, const Layout& layout, Timers& timers) {
  return std::make_unique<CellStepper<Real>>(flood, layout, Costs(flood), timers);
}

template std::unique_ptr<Stepper<float>> make_cell(const Case&, const Layout&, Timers&);
template std::unique_ptr<Stepper<double>> make_cell(const Case&, const Layout&, Timers&);

}  // namespace freshet::detail
