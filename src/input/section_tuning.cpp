// How the run is executed. Whether the backend can honour it is judged later, by the runtime.
#include "sections.hpp"

namespace freshet::detail {
namespace {

int count(const Entry& entry) { return static_cast<int>(entry.whole_number(1, 1'000'000)); }

KnobRequest read_knobs(const Entry& entry) {
  KnobRequest request;
  request.place = entry.place();
  if (entry["team_size"].given()) request.team_size = count(entry["team_size"]);
  if (entry["vector_length"].given()) request.vector_length = count(entry["vector_length"]);
  if (entry["tile"].given()) {
    const auto tile = entry["tile"].pair("[columns, rows]");
    request.tile = {count(tile[0]), count(tile[1])};
  }
  return request;
}

}  // namespace

Parallel read_parallel(const Entry& entry) {
  entry.allow_keys({"ranks", "halo"});
  const Entry ranks = entry["ranks"];
  Parallel parallel;
  parallel.place = ranks.place();
  if (ranks.given() && !(ranks.is_text() && ranks.text() == "auto")) {
    const auto along = ranks.pair("[px, py], or auto");
    parallel.ranks = {count(along[0]), count(along[1])};
  }
  if (entry["halo"].given()) parallel.halo = entry["halo"].choice<HaloRoute>(halo_route_names);
  return parallel;
}

Tuning read_tuning(const Entry& entry) {
  entry.allow_keys({tunable_kernels.begin(), tunable_kernels.end()});
  Tuning tuning;
  for (const std::string kernel : tunable_kernels) {
    std::vector<std::string> keys{"team_size", "vector_length", "tile"};
    if (kernel == "step") keys.emplace_back("variant");
    entry[kernel].allow_keys(keys);
    if (entry[kernel].given()) tuning.kernels[kernel] = read_knobs(entry[kernel]);
  }
  if (const Entry variant = entry["step"]["variant"]; variant.given())
    tuning.variant = variant.choice<Variant>(variant_names);
  return tuning;
}

}  // namespace freshet::detail
