// The default variant: one pass, in which a team marches north along a strip. It keeps the last few rows of cells and
// faces in scratch, so each cell is read once and each face is solved once. The faces are solved by
// `between_cells`, in freshet/numerics/scheme.hpp.
#include "marching.hpp"

namespace freshet::detail {

template <class Scheme, bool may_have_tracers>
struct March {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = teams_that_fit<Scheme> - (may_have_tracers ? 1 : 0);

  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    void* const scratch = team.scratch();
    Real fastest = 0;
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE { march(team, part, scratch, fastest); });
    stage.report(team, team.max(fastest));
  }

  /// Raises `fastest` to the fastest wave in this lane's cells.
  KOKKOS_INLINE_FUNCTION void march(const Team& team, const Tile& tile, void* scratch, Real& fastest) const {
    LimitedFlux<Real> north{};
    const Strip<Real> strip(stage, tile, scratch, north);
    const int width = tile.columns + 2;
    bool is_gentle = tries_gentle_ground;
    // Only the east faces look into other lanes' columns, so there is a barrier before and after them.
    const auto each_batch = [&](int count, int lead, const auto& body) FRESHET_INLINE {
      team.barrier();
      team.for_each_batch(count, body, lead);
    };

    each_batch(width, 1, [&](Batch batch) FRESHET_INLINE {
      const auto load = strip.loader(tile.first_row - 1);
      batch.each([&](int n) FRESHET_INLINE { load(batch.first + n); });
      solve_north_faces(strip, tile.first_row - 1, batch, width, is_gentle);
      strip.leave_row(batch.first);
    });
    for (int j = tile.first_row; j < tile.first_row + tile.rows; ++j) {
      each_batch(tile.columns + 1, 0, [&](Batch faces) FRESHET_INLINE {
        strip.after_row(j, faces).prefetch_old_water(1);
        solve_east_faces(strip, j, faces, is_gentle);
      });
      each_batch(width, 1, [&](Batch batch) FRESHET_INLINE {
        strip.after_row(j, batch).prefetch_new_water();
        solve_north_faces(strip, j, batch, width, is_gentle);
        if (const Batch own = batch.within(1, width - 1); own.count > 0)
          fastest = larger(fastest, update_batch<may_have_tracers>(stage, strip, j, own));
      });
    }
  }

  /// Also loads the row beyond them.
  KOKKOS_FORCEINLINE_FUNCTION void solve_north_faces(const Strip<Real> strip, int j, Batch batch, int width,
                                                     bool& is_gentle) const {
    const Real* beds = &stage.bed(strip.start_of(j));
    const auto load_above = strip.loader(j + 1);
    if constexpr (device_is_host) {
      // The margins' faces are not needed. They cost a GPU nothing, but a CPU as much as a whole vector each.
      if (batch.first == 0) load_above(0);
      if (batch.first + batch.count == width) load_above(width - 1);
      batch = batch.within(1, width - 1);
    }
    const int pitch = stage.layout.pitch;
    const Real grid_speed = stage.step().grid_speed;
    solve_batch<Scheme>(batch, is_gentle, [&](auto scheme, int c) FRESHET_INLINE {
      const Water<Real> below = strip.water(j, c);  // before the one above takes its place
      const Water<Real> above = load_above(c);
      const auto water = [&](int n) FRESHET_INLINE { return turned(n == 0 ? below : above); };
      const auto bed = [&](int n) FRESHET_INLINE { return beds[c + Offset{n} * pitch]; };
      const Real rough = Scheme::roughness(water, bed);
      strip.set_north_face(j, c, scheme.between_cells(water, bed, grid_speed));
      return rough;
    });
  }

  /// Face f is the east face of the strip's column f.
  KOKKOS_FORCEINLINE_FUNCTION void solve_east_faces(const Strip<Real> strip, int j, Batch faces,
                                                    bool& is_gentle) const {
    const Real* beds = &stage.bed(strip.start_of(j));
    const Real grid_speed = stage.step().grid_speed;
    solve_batch<Scheme>(faces, is_gentle, [&](auto scheme, int f) FRESHET_INLINE {
      const auto water = [&](int n) FRESHET_INLINE { return strip.water(j, f + n); };
      const auto bed = [&](int n) FRESHET_INLINE { return beds[f + n]; };
      const Real rough = Scheme::roughness(water, bed);
      strip.set_west_face(f + 1, scheme.between_cells(water, bed, grid_speed));
      return rough;
    });
  }
};

template <class Real>
std::unique_ptr<Stepper<Real>> make_march(const StepperSetting& setting, const Box& region) {
  if (setting.flood.scheme.order == 2) return make_march_order_2<Real>(setting, region);
  return std::make_unique<MarchStepper<Real, March, Strip<Real>>>(setting, region, Costs(setting.flood));
}

template std::unique_ptr<Stepper<float>> make_march(const StepperSetting&, const Box&);
template std::unique_ptr<Stepper<double>> make_march(const StepperSetting&, const Box&);

}  // namespace freshet::detail
