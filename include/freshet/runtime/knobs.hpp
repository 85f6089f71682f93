// The shape of a launch: each backend's defaults and limits.
#pragma once

#include <cstddef>
#include <string>

#include "freshet/base/tuning.hpp"

namespace freshet {

/// A team has `team_size` threads, each of which takes `vector_length` neighbouring cells at a time: as the lanes of
/// a warp on a GPU, and as one SIMD loop on a CPU.
struct Knobs {
  int team_size = 1;
  int vector_length = 1;
  TileShape tile;
  LaunchBounds launch_bounds = LaunchBounds::roomy;

  bool operator==(const Knobs&) const = default;
};

/// For the record of a run.
struct KernelKnobs {
  std::string kernel;
  Knobs knobs;
};

/// What a kernel covers, and what it needs.
struct Workload {
  int columns = 0;
  int rows = 0;
  /// Above zero for a kernel that marches through its tile row by row, with this much scratch for each column of the
  /// tile and for the `margin` on either side.
  std::size_t scratch_per_column = 0;
  int margin = 0;
  /// The default, for a kernel that the usual ones do not suit.
  std::optional<TileShape> tile = {};
  /// The default `vector_length` on a CPU, where rows are long enough.
  int host_batch = 256;
};

/// On the host, rows of scratch lie a fixed distance apart, which limits the width of a marching tile.
inline constexpr int widest_host_strip = 1024;
/// The longest SIMD loop: its temporaries must stay in the first cache.
inline constexpr int widest_host_batch = 512;

/// Fills the gaps in `request` with defaults. Throws InputError, with the limits, if the backend cannot honour it.
Knobs choose_knobs(const KnobRequest& request, const Workload& workload);

std::size_t scratch_bytes(const Knobs& knobs, const Workload& workload);

}  // namespace freshet
