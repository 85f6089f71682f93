#include <fmt/format.h>

#include "freshet/runtime/provenance.hpp"
#include "report.hpp"

namespace freshet::cli {

void info(const Session& session) {
  warn(session.warnings());
  if (!World().is_root()) return;
  for (const auto& [name, value] : build_facts()) fmt::print("{:<15}{}\n", name, value);
  int rank = 0;
  for (const Placement& place : session.placements()) {
    fmt::print("rank {:<10}host {}, cores {}, {}, device {}\n", rank++, place.host, place.cores,
               counted(place.threads, "thread"), place.device);
  }
}

}  // namespace freshet::cli
