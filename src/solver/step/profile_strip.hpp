// A strip at order 2. Besides its faces it has three rows of water, and the profiles that are worked out from them.
#pragma once

#include "strip.hpp"

namespace freshet::detail {

template <class Real>
class ProfileStrip : public StripOfFaces<Real, 2> {
  using Faces = StripOfFaces<Real, 2>;
  static constexpr int values_of_profile = 9;
  enum Row { along_x = 9, along_y = along_x + values_of_profile };
  using CellMemory = Scratch<Real, along_y + (scratch_is_scarce ? 1 : 2) * values_of_profile>;

 public:
  static constexpr std::size_t bytes_per_column = CellMemory::bytes_per_column + Faces::FaceMemory::bytes_per_column;

  /// `north` and `above` are the lane's own.
  KOKKOS_FUNCTION ProfileStrip(const Stage<Real>& stage, const Tile& tile, void* memory, LimitedFlux<Real>& north,
                               Profile<Real>& above)
      : Faces(stage, tile, CellMemory::after(memory, tile.columns + 4), north), cells_(memory, 2), above_(above) {}

  /// Takes a batch of row j into the strip, in place of an old row.
  KOKKOS_FORCEINLINE_FUNCTION void load(int j, Batch batch) const {
    const State<Real>& from = this->stage_.from;
    const Offset first = this->start_of(j) + batch.first;
    const Real *h = &from.h(first), *hu = &from.hu(first), *hv = &from.hv(first);
    batch.each([=, memory = cells_, row = water_row(j)](int n) FRESHET_INLINE {
      put_water(memory, row, batch.first + n, water_of<Real>({h[n], hu[n], hv[n]}));
    });
  }

  /// Without its celerity.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> water(int j, int c) const { return get_water(water_row(j), c); }

  KOKKOS_FORCEINLINE_FUNCTION void set_profiles(int j, int c, Profiles<Real> profiles) const {
    put(along_x, c, profiles.x);
    if constexpr (scratch_is_scarce) {
      above_ = profiles.y;
    } else {
      put(y_row(j), c, profiles.y);
    }
  }

  /// Of the row whose profiles were set last.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Profile<Real> x_profile(int c) const { return get(along_x, c); }
  /// Of the cells on either side of row j's north face.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Profile<Real> below(int j, int c) const { return get(y_row(j), c); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Profile<Real> above(int j, int c) const {
    return scratch_is_scarce ? above_ : get(y_row(j + 1), c);
  }

  /// The cell above that face becomes the one below the next.
  KOKKOS_FORCEINLINE_FUNCTION void leave_face(int c) const {
    if constexpr (scratch_is_scarce) put(along_y, c, above_);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int water_row(int j) { return 3 * ((j + 2) % 3); }
  KOKKOS_FORCEINLINE_FUNCTION static int y_row(int j) {
    return along_y + (scratch_is_scarce ? 0 : values_of_profile * (j & 1));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> get_water(int row, int c) const {
    return {cells_(row, c), 0, cells_(row + 1, c), cells_(row + 2, c)};
  }
  KOKKOS_FORCEINLINE_FUNCTION static void put_water(CellMemory memory, int row, int c, Water<Real> water) {
    memory(row, c) = water.h;
    memory(row + 1, c) = water.normal;
    memory(row + 2, c) = water.tangential;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Profile<Real> get(int row, int c) const {
    return {get_water(row, c),
            {cells_(row + 3, c), cells_(row + 4, c), cells_(row + 5, c), cells_(row + 6, c), cells_(row + 7, c)},
            cells_(row + 8, c)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void put(int row, int c, Profile<Real> profile) const {
    put_water(cells_, row, c, profile.centre);
    cells_(row + 3, c) = profile.slopes.h;
    cells_(row + 4, c) = profile.slopes.level;
    cells_(row + 5, c) = profile.slopes.normal;
    cells_(row + 6, c) = profile.slopes.tangential;
    cells_(row + 7, c) = profile.slopes.unpushed;
    cells_(row + 8, c) = profile.held;
  }

  CellMemory cells_;
  Profile<Real>& above_;
};

}  // namespace freshet::detail
