// What a marching team keeps of the last few rows. Column c of a strip is column c - margin of its tile.
//
// Scratch is plentiful on a CPU. On a GPU it limits how many teams run at once, so a column gets 10 values at order 1:
// the depth is read from the grid again, and a north face stays in the lane's registers until its cell is updated.
#pragma once

#include "prefetch.hpp"

namespace freshet::detail {

inline constexpr bool scratch_is_scarce = !device_is_host;

/// The faces around one row of cells. Pass a strip by value, or loops that use it will not vectorise, and to functions
/// that are always inlined, or each call waits for the copy.
template <class Real, int margin_>
class StripOfFaces {
  static constexpr bool keeps_spare = margin_ == 2;
  static constexpr int values_of_face = keeps_spare ? 5 : 4;
  enum Face {
    west = 0,
    south = values_of_face,
    values_of_faces = scratch_is_scarce ? 2 * values_of_face - 1 : 3 * values_of_face
  };

 public:
  static constexpr int margin = margin_;

  /// Where row j of the strip starts in a field.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Offset start_of(int j) const { return stage_.layout.at(j, first_column_); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int column_in_grid(int c) const { return first_column_ + c; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION NextRow<Real> after_row(int j, Batch batch) const {
    return {stage_, j, column_in_grid(batch.first), batch.count};
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_west_face(int c, LimitedFlux<Real> flux) const { put(west, c, flux); }

  KOKKOS_FORCEINLINE_FUNCTION void set_north_face(int j, int c, LimitedFlux<Real> flux) const {
    if constexpr (scratch_is_scarce) {
      north_ = flux;
    } else {
      put(south_row(j + 1), c, flux);
    }
  }

  /// The north face becomes the next row's south face.
  KOKKOS_FORCEINLINE_FUNCTION void leave_row(int c) const {
    if constexpr (scratch_is_scarce) put(south, c, north_);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SolvedFaces<Real> faces(int j, int c) const {
    return {get(west, c), get(west, c + 1), get(south_row(j), c),
            scratch_is_scarce ? north_ : get(south_row(j + 1), c)};
  }

 protected:
  using FaceMemory = Scratch<Real, values_of_faces>;

  /// `north` is the lane's own.
  KOKKOS_FUNCTION StripOfFaces(const Stage<Real>& stage, const Tile& tile, void* memory, LimitedFlux<Real>& north)
      : stage_(stage), faces_(memory, margin), north_(north), first_column_(tile.first_column - margin) {}

  const Stage<Real>& stage_;

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int south_row(int j) {
    return scratch_is_scarce ? south : south + values_of_face * (j & 1);
  }

  /// A cell has no use for the momentum on the far side of its south face.
  KOKKOS_FORCEINLINE_FUNCTION static bool keeps_left(int row) { return !scratch_is_scarce || row == west; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION LimitedFlux<Real> get(int row, int c) const {
    const Real left = keeps_left(row) ? faces_(row + values_of_face - 1, c) : Real(0);
    return {{faces_(row, c), left, faces_(row + 1, c), faces_(row + 2, c)}, keeps_spare ? faces_(row + 3, c) : Real(0)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void put(int row, int c, LimitedFlux<Real> flux) const {
    faces_(row, c) = flux.mass;
    faces_(row + 1, c) = flux.momentum_right;
    faces_(row + 2, c) = flux.tangential;
    if (keeps_spare) faces_(row + 3, c) = flux.spare;
    if (keeps_left(row)) faces_(row + values_of_face - 1, c) = flux.momentum_left;
  }

  FaceMemory faces_;
  LimitedFlux<Real>& north_;
  int first_column_;
};

/// At order 1: also the water on both sides of the north faces.
template <class Real>
class Strip : public StripOfFaces<Real, 1> {
  using Faces = StripOfFaces<Real, 1>;
  using WaterMemory = Scratch<Real, scratch_is_scarce ? 3 : 8>;

 public:
  static constexpr std::size_t bytes_per_column = WaterMemory::bytes_per_column + Faces::FaceMemory::bytes_per_column;

  KOKKOS_FUNCTION Strip(const Stage<Real>& stage, const Tile& tile, void* memory, LimitedFlux<Real>& north)
      : Faces(stage, tile, WaterMemory::after(memory, tile.columns + 2), north), water_(memory, 1) {}

  /// Gives a function that takes column c of row j into the strip, in place of an old row, and returns its water.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto loader(int j) const {
    const State<Real>& from = this->stage_.from;
    const Real *h = &from.h(this->start_of(j)), *hu = &from.hu(this->start_of(j)), *hv = &from.hv(this->start_of(j));
    return [=, memory = water_, row = water_row(j)](int c) FRESHET_INLINE {
      const Water<Real> water = water_of<Real>({h[c], hu[c], hv[c]});
      memory(row, c) = water.celerity;
      memory(row + 1, c) = water.normal;
      memory(row + 2, c) = water.tangential;
      if (!scratch_is_scarce) memory(row + 3, c) = water.h;
      return water;
    };
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> water(int j, int c) const {
    const int row = water_row(j);
    const Real h = scratch_is_scarce ? flowing_depth(this->stage_.from.h(this->start_of(j) + c)) : water_(row + 3, c);
    return {h, water_(row, c), water_(row + 1, c), water_(row + 2, c)};
  }

 private:
  /// Rows of the grid take turns in the few rows of scratch.
  KOKKOS_FORCEINLINE_FUNCTION static int water_row(int j) { return scratch_is_scarce ? 0 : 4 * (j & 1); }

  WaterMemory water_;
};

static_assert(device_is_host || Strip<double>::bytes_per_column <= 80,
              "an MI250X has 64 KiB of scratch for the 768 lanes that give each SIMD three waves");

}  // namespace freshet::detail
