// What the marching kernels of both orders share.
#pragma once

#include "complete_cells.hpp"
#include "costs.hpp"
#include "stepper.hpp"
#include "strip.hpp"

namespace freshet::detail {

/// Where the bed's steps are small beside the depth, there is less work. On a GPU, two paths would cost registers.
constexpr bool tries_gentle_ground = device_is_host;

/// solve(scheme, lane) for the batch; it returns the roughness there. The cheaper scheme for gentle ground serves until
/// a batch turns out to be rough, which is then solved again.
template <class Scheme, class Solve>
KOKKOS_FORCEINLINE_FUNCTION void solve_batch(Batch batch, bool& is_gentle, const Solve& solve) {
  if constexpr (tries_gentle_ground) {
    is_gentle = is_gentle && 0 == batch.max<typename Scheme::Real>([&](int n) FRESHET_INLINE {
      return solve(typename Scheme::OnGentleGround{}, batch.first + n);
    });
  }
  if (!is_gentle) batch.each([&](int n) FRESHET_INLINE { solve(Scheme{}, batch.first + n); });
}

/// Of row j, once its faces are in the strip. Returns the batch's fastest wave.
template <bool may_have_tracers, class Real, int margin>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real update_batch(const Stage<Real>& stage,
                                                            const StripOfFaces<Real, margin> strip, int j,
                                                            Batch batch) {
  strip.after_row(j, batch).prefetch_the_rest();
  const StepSize<Real> step = stage.step();
  CellBatch<Real> cells(stage.layout, j, {strip.column_in_grid(batch.first), batch.count});
  const auto faces = [&](int n) FRESHET_INLINE { return strip.faces(j, batch.first + n); };
  stage.advance(cells, step, faces);
  if constexpr (may_have_tracers)
    advect_tracers<margin>(stage, cells, [&](int n) FRESHET_INLINE { return crossings_of(faces(n), step.dt_over_dx); });
  strip.leave_row(batch.first);
  return complete_cells(stage, cells);
}

/// Launches a March, whose scratch is `Rows`.
template <class Real, template <class, bool> class March, class Rows>
struct MarchStepper final : Stepper<Real> {
  static constexpr int order = Rows::margin;

  MarchStepper(const StepperSetting& setting, const Box& region, const Costs& costs)
      : flux(setting.flood.scheme.flux),
        kernel(this->kernels.emplace_back(setting.timers, "solver", "step", setting.tuning.request_for("step"),
                                          Workload{.columns = static_cast<int>(region.columns),
                                                   .rows = static_cast<int>(region.rows),
                                                   .scratch_per_column = Rows::bytes_per_column,
                                                   .margin = order,
                                                   .host_batch = marching_batch},
                                          costs.one_pass() + costs.shared_faces(tries_gentle_ground))) {
    kernel.cover({region});
  }

  void advance(const Stage<Real>& stage) override {
    with_scheme<Real>(flux, order, [&]<class Scheme>(Scheme /*chosen*/) {
      // On a GPU, the code for tracers costs registers even if there are none. A CPU needs only the one kernel.
      if constexpr (Scheme::order == order)
        stage.tracers.count > 0 ? kernel.launch(March<Scheme, true>{stage})
                                : kernel.launch(March<Scheme, device_is_host>{stage});
    });
  }

  Flux flux;
  Kernel& kernel;
};

}  // namespace freshet::detail
