// march.cpp at order 2. A row's profiles are worked out once, just before the faces below it, and wait in scratch for
// the faces beside and above it.
#include "marching.hpp"
#include "profile_strip.hpp"

namespace freshet::detail {

template <class Scheme, bool may_have_tracers>
struct MarchWithProfiles {
  using Real = typename Scheme::Real;
  using Rows = ProfileStrip<Real>;
  static constexpr int teams_per_multiprocessor = teams_that_fit<Scheme> - (may_have_tracers ? 1 : 0);

  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    void* const scratch = team.scratch();
    Real fastest = 0;
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE { march(team, part, scratch, fastest); });
    stage.report(team, team.max(fastest));
  }

  KOKKOS_INLINE_FUNCTION void march(const Team& team, const Tile& tile, void* scratch, Real& fastest) const {
    LimitedFlux<Real> north{};
    Profile<Real> above{};
    const Rows strip(stage, tile, scratch, north, above);
    const int width = tile.columns + 4;
    bool gentle_cells = tries_gentle_ground, gentle_faces = tries_gentle_ground;

    // It takes four rows to get under way: the water is loaded two ahead, and the profiles are one ahead.
    for (int j = tile.first_row - 4; j < tile.first_row + tile.rows; ++j) {
      if (j >= tile.first_row) {
        team.barrier();
        team.for_each_batch(tile.columns + 1,
                            [&](Batch faces) FRESHET_INLINE { solve_east_faces(strip, j, faces, gentle_faces); });
      }
      const auto advance = [&](Batch batch) FRESHET_INLINE {
        strip.load(j + 2, batch);
        const Batch near = batch.within(1, width - 1), own = batch.within(2, width - 2);
        if (j < tile.first_row - 2 || near.count <= 0) return;
        strip.after_row(j, near).prefetch_old_water(2);
        find_profiles(strip, j + 1, near, gentle_cells);
        if (own.count <= 0) return;
        strip.after_row(j, own).prefetch_new_water();
        if (j >= tile.first_row - 1) solve_north_faces(strip, j, own, gentle_faces);
        strip.leave_face(own.first);
        if (j < tile.first_row) return strip.leave_row(own.first);
        fastest = larger(fastest, update_batch<may_have_tracers>(stage, strip, j, own));
      };
      team.barrier();
      team.for_each_batch(width, advance, 2);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_profiles(const Rows strip, int j, Batch batch, bool& is_gentle) const {
    const Real* beds = &stage.bed(strip.start_of(j));
    const int pitch = stage.layout.pitch;
    const StepSize<Real> step = stage.step();
    const auto forces = stage.forces_in_row(j, strip.column_in_grid(0), step);
    solve_batch<Scheme>(batch, is_gentle, [&](auto scheme, int c) FRESHET_INLINE {
      const auto water = [&](int up, int right) FRESHET_INLINE { return strip.water(j + up, c + right); };
      const auto bed = [&](int up, int right) FRESHET_INLINE { return beds[c + right + Offset{up} * pitch]; };
      const Real rough = roughness_of_cell(water, bed);
      strip.set_profiles(j, c,
                         profiles_of<decltype(scheme)::ground>(water, bed, step.dt_over_dx, forces(c, water(0, 0).h)));
      return rough;
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void solve_north_faces(const Rows strip, int j, Batch batch, bool& is_gentle) const {
    const Real* beds = &stage.bed(strip.start_of(j));
    const int pitch = stage.layout.pitch;
    const Real grid_speed = stage.step().grid_speed;
    solve_batch<Scheme>(batch, is_gentle, [&](auto scheme, int c) FRESHET_INLINE {
      const Profile<Real> below = strip.below(j, c), above = strip.above(j, c);
      const auto bed = [&](int n) FRESHET_INLINE { return beds[c + Offset{n} * pitch]; };
      const Real rough = Scheme::roughness(below, above, bed);
      strip.set_north_face(j, c, scheme.between_profiles(below, above, bed, grid_speed));
      return rough;
    });
  }

  /// Face f is the east face of the strip's column f + 1.
  KOKKOS_FORCEINLINE_FUNCTION void solve_east_faces(const Rows strip, int j, Batch faces, bool& is_gentle) const {
    const Real* beds = &stage.bed(strip.start_of(j) + 1);
    const Real grid_speed = stage.step().grid_speed;
    solve_batch<Scheme>(faces, is_gentle, [&](auto scheme, int f) FRESHET_INLINE {
      const Profile<Real> left = strip.x_profile(f + 1), right = strip.x_profile(f + 2);
      const auto bed = [&](int n) FRESHET_INLINE { return beds[f + n]; };
      const Real rough = Scheme::roughness(left, right, bed);
      strip.set_west_face(f + 2, scheme.between_profiles(left, right, bed, grid_speed));
      return rough;
    });
  }
};

template <class Real>
std::unique_ptr<Stepper<Real>> make_march_order_2(const StepperSetting& setting, const Box& region) {
  return std::make_unique<MarchStepper<Real, MarchWithProfiles, ProfileStrip<Real>>>(setting, region,
                                                                                     Costs(setting.flood));
}

template std::unique_ptr<Stepper<float>> make_march_order_2(const StepperSetting&, const Box&);
template std::unique_ptr<Stepper<double>> make_march_order_2(const StepperSetting&, const Box&);

}  // namespace freshet::detail
