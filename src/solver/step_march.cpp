// The default variant: one pass, in which a team marches north along a strip. It keeps the last few rows of cells and
// faces in scratch, so each cell is read once and each face is solved once.
#include "costs.hpp"
#include "finish.hpp"
#include "stepper.hpp"

namespace freshet::detail {

/// On a GPU, a second path through the faces would cost registers.
constexpr bool tries_gentle_ground = device_is_host;

/// A strip's scratch. Column c of it is column c - margin of the tile.
template <class Real, int margin>
class Strip {
  static constexpr int water_rows = 2 * margin;
  enum Row { water = 0, north = 4 * water_rows, east = north + 8, fastest = east + 4, row_count };

 public:
  using Memory = Scratch<Real, row_count>;

  KOKKOS_FUNCTION explicit Strip(void* memory) : memory_(memory, margin) {}

  // Rows of the grid take turns in the few rows of scratch.
  KOKKOS_FORCEINLINE_FUNCTION static int water_of_row(int j) { return water + 4 * (j & (water_rows - 1)); }
  KOKKOS_FORCEINLINE_FUNCTION static int north_of_row(int j) { return north + 4 * (j & 1); }
  KOKKOS_FORCEINLINE_FUNCTION static int east_faces() { return east; }

  /// A Water or a FaceFlux.
  template <class Four>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Four get(int row, int c) const {
    return {memory_(row, c), memory_(row + 1, c), memory_(row + 2, c), memory_(row + 3, c)};
  }

  template <class Four>
  KOKKOS_FORCEINLINE_FUNCTION void put(int row, int c, Four values) const {
    const auto [first, second, third, fourth] = values;
    memory_(row, c) = first;
    memory_(row + 1, c) = second;
    memory_(row + 2, c) = third;
    memory_(row + 3, c) = fourth;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real& fastest_wave(int c) const { return memory_(fastest, c); }

 private:
  Memory memory_;
};

template <class Scheme>
struct March {
  using Real = typename Scheme::Real;
  static constexpr int margin = Scheme::order;
  static constexpr int teams_per_multiprocessor = teams_that_fit<Scheme>;
  using Rows = Strip<Real, margin>;

  Stage<Real> stage;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const Rows strip(team.scratch());
    team.for_each_lane(tile.columns, [&](int c) FRESHET_INLINE { strip.fastest_wave(c) = 0; });
    stage.for_each_part(tile, [&](const Tile& part) FRESHET_INLINE { march(team, part, strip); });
    team.barrier();
    const Tile columns{0, 0, 1, tile.columns};
    stage.report(team, team.max_over_batches<Real>(columns, [&](int /*row*/, Batch batch) FRESHET_INLINE {
      return strip.fastest_wave(batch.first);
    }));
  }

  KOKKOS_INLINE_FUNCTION void march(const Team& team, const Tile& tile, const Rows strip) const {
    team.barrier();
    for (int j = tile.first_row - margin; j < tile.first_row + margin - 1; ++j)
      team.for_each_lane(tile.columns + 2 * margin, loader(tile, strip, j), margin);
    bool is_gentle = tries_gentle_ground;
    solve_north_faces(team, tile, strip, tile.first_row - 1, is_gentle);

    for (int j = tile.first_row; j < tile.first_row + tile.rows; ++j) {
      team.barrier();
      solve_north_faces(team, tile, strip, j, is_gentle);
      solve_east_faces(team, tile, strip, j, is_gentle);
      team.barrier();
      update_row(team, tile, strip, j);
    }
  }

  /// Gives a function that takes column c of row j into the strip, and returns its water.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto loader(const Tile& tile, const Rows strip, int j) const {
    const Offset first = stage.layout.at(j, tile.first_column - margin);
    const Real* h = &stage.from.h(first);
    const Real* hu = &stage.from.hu(first);
    const Real* hv = &stage.from.hv(first);
    return [=](int c) FRESHET_INLINE {
      const Water<Real> water = water_of<Real>({h[c], hu[c], hv[c]});
      strip.put(Rows::water_of_row(j), c, water);
      return water;
    };
  }

  /// solve(scheme, lane) for lane in [0, count); it returns the face's roughness. The cheaper scheme for gentle ground
  /// serves until a batch turns out to be rough, which is then solved again.
  template <class Solve>
  KOKKOS_FORCEINLINE_FUNCTION static void solve_faces(const Team& team, int count, int lead, bool& is_gentle,
                                                      const Solve& solve) {
    const auto solve_batch = [&](Batch batch) FRESHET_INLINE {
      if constexpr (tries_gentle_ground) {
        is_gentle = is_gentle && 0 == batch.max<Real>([&](int n) FRESHET_INLINE {
          return solve(typename Scheme::OnGentleGround{}, batch.first + n);
        });
      }
      if (!is_gentle) batch.each([&](int n) FRESHET_INLINE { solve(Scheme{}, batch.first + n); });
    };
    team.for_each_batch(count, solve_batch, lead);
  }

  /// Also loads the newest row that they need.
  KOKKOS_INLINE_FUNCTION void solve_north_faces(const Team& team, const Tile& tile, const Rows strip, int j,
                                                bool& is_gentle) const {
    const Real* beds = &stage.bed(stage.layout.at(j, tile.first_column - margin));
    const auto load_newest = loader(tile, strip, j + margin);
    const int pitch = stage.layout.pitch;
    const Real grid_speed = stage.pace().grid_speed;
    solve_faces(team, tile.columns + 2 * margin, margin, is_gentle, [&](auto scheme, int c) FRESHET_INLINE {
      const Water<Real> newest = load_newest(c);
      const auto water = [&](int n) FRESHET_INLINE {
        return turned(n == margin ? newest : strip.template get<Water<Real>>(Rows::water_of_row(j + n), c));
      };
      const auto bed = [&](int n) FRESHET_INLINE { return beds[c + Offset{n} * pitch]; };
      const Real rough = Scheme::roughness(water, bed);
      strip.put(Rows::north_of_row(j), c, scheme.between_cells(water, bed, grid_speed));
      return rough;
    });
  }

  /// Face f is the west face of the tile's column f.
  KOKKOS_INLINE_FUNCTION void solve_east_faces(const Team& team, const Tile& tile, const Rows strip, int j,
                                               bool& is_gentle) const {
    const Real* beds = &stage.bed(stage.layout.at(j, tile.first_column - 1));
    const Real grid_speed = stage.pace().grid_speed;
    solve_faces(team, tile.columns + 1, 0, is_gentle, [&](auto scheme, int f) FRESHET_INLINE {
      const auto water = [&](int n) FRESHET_INLINE {
        return strip.template get<Water<Real>>(Rows::water_of_row(j), f + (margin - 1 + n));
      };
      const auto bed = [&](int n) FRESHET_INLINE { return beds[f + n]; };
      const Real rough = Scheme::roughness(water, bed);
      strip.put(Rows::east_faces(), f + margin, scheme.between_cells(water, bed, grid_speed));
      return rough;
    });
  }

  KOKKOS_INLINE_FUNCTION void update_row(const Team& team, const Tile& tile, const Rows strip, int j) const {
    team.for_each_batch(tile.columns, [&](Batch batch) FRESHET_INLINE {
      const Pace<Real> pace = stage.pace();
      Finisher<Real> cells(stage, j, {tile.first_column + batch.first, batch.count});
      batch.each([&](int n) FRESHET_INLINE {
        const int c = batch.first + n;
        const auto face = [&](int row, int column)
                              FRESHET_INLINE { return strip.template get<FaceFlux<Real>>(row, column + margin); };
        cells.set(n, stage.advanced_if_inner(j, tile.first_column + c,
                                             {face(Rows::east_faces(), c), face(Rows::east_faces(), c + 1),
                                              face(Rows::north_of_row(j - 1), c), face(Rows::north_of_row(j), c)},
                                             pace));
      });
      const Real speed = cells.finish();
      strip.fastest_wave(batch.first) = larger(strip.fastest_wave(batch.first), speed);
    });
  }
};

namespace {

template <class Real>
class MarchStepper final : public Stepper<Real> {
 public:
  MarchStepper(const StepperSetting& setting, const Box& region, const Costs& costs)
      : scheme_(setting.flood.scheme),
        kernel_(setting.timers, "solver", "step", setting.tuning.request_for("step"),
                {static_cast<int>(region.columns), static_cast<int>(region.rows), scratch_per_column(), scheme_.order},
                costs.one_pass() + costs.water + (tries_gentle_ground ? costs.gentle_face : costs.face) * 2) {
    kernel_.cover({region});
  }

  void advance(const Stage<Real>& stage) override {
    with_scheme<Real>(scheme_, [&](auto scheme) { kernel_.launch(March<decltype(scheme)>{stage}); });
  }
  [[nodiscard]] std::vector<Kernel*> kernels() override { return {&kernel_}; }

 private:
  [[nodiscard]] std::size_t scratch_per_column() const {
    return scheme_.order == 1 ? Strip<Real, 1>::Memory::bytes_per_column : Strip<Real, 2>::Memory::bytes_per_column;
  }

  Scheme scheme_;
  Kernel kernel_;
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper<Real>> make_march(const StepperSetting& setting, const Box& region) {
  return std::make_unique<MarchStepper<Real>>(setting, region, Costs(setting.flood));
}

template std::unique_ptr<Stepper<float>> make_march(const StepperSetting&, const Box&);
template std::unique_ptr<Stepper<double>> make_march(const StepperSetting&, const Box&);

}  // namespace freshet::detail
