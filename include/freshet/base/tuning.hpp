// What a user may choose about how a run is executed. None of it changes a bit of the result.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "freshet/base/geometry.hpp"

namespace freshet {

/// The shape of the step kernel.
enum class Variant { march, cell, split };
inline constexpr std::array<const char*, 3> variant_names{"march", "cell", "split"};

/// Whether MPI gets the device's halo buffers, or copies of them on the host.
enum class HaloRoute { automatic, direct, staged };
inline constexpr std::array<const char*, 3> halo_route_names{"auto", "direct", "staged"};

/// On a GPU, `roomy` leaves a kernel the registers that it needs, and `tight` fits one more team on a multiprocessor.
enum class LaunchBounds { roomy, tight };
inline constexpr std::array<const char*, 2> launch_bounds_names{"roomy", "tight"};

/// When the grid is cut by work rather than by area: as the flood moves, by active cells at the start only, or never.
enum class Balance { automatic, start, off };
inline constexpr std::array<const char*, 3> balance_names{"auto", "start", "off"};

/// `phases` adds no fence; `kernels` fences and times every kernel.
enum class TimerMode { phases, kernels };
inline constexpr std::array<const char*, 2> timer_mode_names{"phases", "kernels"};

/// The name of an enumerator, from the table that stands beside its type.
template <class Enum, std::size_t count>
const char* name_of(Enum value, const std::array<const char*, count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

/// The cells that one team works on.
struct TileShape {
  int columns = 1;
  int rows = 1;

  bool operator==(const TileShape&) const = default;
};

/// One kernel's knobs as asked for. What is left empty gets the backend's default.
struct KnobRequest {
  std::optional<int> team_size;
  std::optional<int> vector_length;
  std::optional<TileShape> tile;
  std::optional<LaunchBounds> launch_bounds;
  std::string place = "tuning";  ///< where it was asked for
};

/// `advection` is for the files of release 0.1. The step does that work.
inline constexpr std::array tunable_kernels{
    "step",     "flux_x", "flux_y",        "update",     "sources",   "time_step",  "frame",     "boundary",
    "dry_land", "inlets", "point_sources", "pack",       "unpack",    "advection",  "diffusion", "particles",
    "levels",   "hold",   "seams",         "seam_waves", "link_ends", "link_flows", "links"};

struct Tuning {
  std::optional<Variant> variant;
  bool skip_dry = true;
  std::map<std::string, KnobRequest> kernels;

  [[nodiscard]] KnobRequest request_for(const std::string& kernel) const {
    const auto found = kernels.find(kernel);
    return found == kernels.end() ? KnobRequest{} : found->second;
  }
};

struct RankGrid {
  int columns = 1;
  int rows = 1;
};

struct Parallel {
  std::optional<RankGrid> ranks;
  HaloRoute halo = HaloRoute::automatic;
  std::optional<bool> overlap;  ///< whether halos travel while the interior is computed
  Balance balance = Balance::automatic;
  std::optional<Index> balance_every;  ///< in steps, whatever moving costs
  std::map<std::string, std::string> io_hints;
  std::string place = "parallel";
};

}  // namespace freshet
