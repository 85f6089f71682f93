#include "freshet/runtime/knobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "freshet/base/error.hpp"
#include "freshet/base/geometry.hpp"
#include "freshet/runtime/team.hpp"

namespace freshet {
namespace detail {

/// Stands in for any kernel when limits are asked for. The launch bounds make the answer hold for them all.
struct EmptyKernel {
  KOKKOS_FUNCTION void operator()(const TeamMember& /*team*/) const {}
};

}  // namespace detail

namespace {

constexpr int widest_simd = 16;  // floats in an AVX-512 register
constexpr int most_cells_in_tile = 1 << 24;

int widest_strip(const Workload& work) {
  if constexpr (device_is_host) return widest_host_strip;
  const auto bytes = TeamPolicy<>::scratch_size_max(scratch_level) - scratch_alignment;
  return static_cast<int>(bytes / work.scratch_per_column) - 2 * work.margin;
}

/// Wide tiles keep the prefetchers streaming. Tall ones repeat fewer faces, but each thread needs several to share out.
[[maybe_unused]] TileShape host_tile(const Workload& work) {
  constexpr int tiles_per_thread = 4;
  const int threads = ExecutionSpace().concurrency();
  const int tiles = threads == 1 ? 1 : tiles_per_thread * threads;
  if (work.rows == 1 && work.scratch_per_column == 0)
    return {even_part(work.columns, std::clamp(work.columns / tiles + 1, 256, most_cells_in_tile)), 1};
  const auto columns = static_cast<int>(round_up(even_part(work.columns, widest_host_strip), widest_simd));
  const auto rows = static_cast<int>(divide_rounding_up(work.rows * divide_rounding_up(work.columns, columns), tiles));
  return {columns, even_part(work.rows, std::clamp(rows, 8, 128))};
}

/// A lane for each cell, or for each column of a strip. Strips are as tall as still fills the GPU twice over.
[[maybe_unused]] TileShape gpu_tile(const Workload& work, int lanes) {
  if (work.scratch_per_column == 0) {
    const int columns = work.rows == 1 ? lanes : std::min(lanes, 32);
    return {columns, lanes / columns};
  }
  const int columns = std::max(std::min(lanes - 2 * work.margin, widest_strip(work)), 1);
  const Index strips_to_fill = 2 * std::max(ExecutionSpace().concurrency() / lanes, 1);
  const Index rows = work.rows * divide_rounding_up(work.columns, columns) / strips_to_fill;
  return {columns, static_cast<int>(std::clamp<Index>(rows, 4, 64))};
}

void require(bool honoured, const KnobRequest& request, const std::string& knob, const std::string& limits) {
  if (!honoured)
    throw InputError(request.place, fmt::format("the {} backend cannot honour {}", ExecutionSpace::name(), knob),
                     limits);
}

void check_team(const Knobs& knobs, const KnobRequest& request) {
  const int length = knobs.vector_length;
  const int longest = device_is_host ? widest_host_batch : TeamPolicy<>::vector_length_max();
  require(length <= longest && (device_is_host || (length & (length - 1)) == 0), request,
          fmt::format("vector_length {}", length),
          fmt::format("Give {}1 to {}.", device_is_host ? "" : "a power of two from ", longest));

  const int largest =
      TeamPolicy<>(1, 1, device_is_host ? 1 : length).team_size_max(detail::EmptyKernel{}, Kokkos::ParallelForTag{});
  require(knobs.team_size <= largest, request, fmt::format("team_size {}", knobs.team_size),
          device_is_host ? fmt::format("Give 1 to {}, or run with more threads.", largest)
                         : fmt::format("Give 1 to {}, or a vector_length below {}.", largest, length));
}

void check_tile(const Knobs& knobs, const Workload& work, const KnobRequest& request) {
  const auto [columns, rows] = knobs.tile;
  const std::string knob = fmt::format("tile [{}, {}]", columns, rows);
  require(Index{columns} * rows <= most_cells_in_tile, request, knob,
          fmt::format("Give at most {} cells.", most_cells_in_tile));
  require(divide_rounding_up(work.columns, columns) * divide_rounding_up(work.rows, rows) <=
              std::numeric_limits<int>::max() / 2,
          request, knob, "Give a larger tile: there can be at most 2^30 of them.");
  if (work.scratch_per_column == 0) return;
  const int widest = widest_strip(work);
  require(columns <= widest, request, knob,
          fmt::format("Give 1 to {} columns, which is what fits in scratch memory.", widest));
}

}  // namespace

Knobs choose_knobs(const KnobRequest& request, const Workload& workload) {
  Knobs knobs;
  knobs.launch_bounds = request.launch_bounds.value_or(LaunchBounds::roomy);
  if constexpr (device_is_host) {
    knobs.tile = request.tile.value_or(workload.tile.value_or(host_tile(workload)));
    knobs.team_size = request.team_size.value_or(1);
    const Index share_of_row =
        round_up(divide_rounding_up(knobs.tile.columns + 2 * workload.margin, knobs.team_size), widest_simd);
    knobs.vector_length =
        request.vector_length.value_or(static_cast<int>(std::min<Index>(share_of_row, workload.host_batch)));
  } else {
    constexpr int lanes = 128;
    knobs.vector_length = request.vector_length.value_or(TeamPolicy<>::vector_length_max());
    knobs.team_size = request.team_size.value_or(std::max(lanes / knobs.vector_length, 1));
  }
  check_team(knobs, request);
  if constexpr (!device_is_host)
    knobs.tile =
        request.tile.value_or(workload.tile.value_or(gpu_tile(workload, knobs.team_size * knobs.vector_length)));
  check_tile(knobs, workload, request);
  return knobs;
}

std::size_t scratch_bytes(const Knobs& knobs, const Workload& workload) {
  return workload.scratch_per_column *
         (device_is_host ? host_scratch_stride : knobs.tile.columns + 2 * workload.margin);
}

}  // namespace freshet
