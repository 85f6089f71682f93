// A rank's cells, parted into a border that needs a neighbour's halo, and an interior that is computed while it
// travels.
#pragma once

#include <vector>

#include "freshet/grid/subdomain.hpp"

namespace freshet::detail {

enum class Region { interior, border };

/// In the rank's own indices.
struct Regions {
  Box interior;
  std::vector<Box> border;

  /// `depth` is the halo's. Without overlap, or on a lone rank, all is interior.
  Regions(const Subdomain& subdomain, int depth, std::optional<bool> overlap)
      : interior{0, 0, subdomain.box.rows, subdomain.box.columns} {
    // On a CPU, a strip that runs north misses the cache in every row, which costs far more than its halo's journey.
    const bool pays = !device_is_host || !(subdomain.neighbour(west) || subdomain.neighbour(east));
    if (!overlap.value_or(pays) || subdomain.world.size() == 1) return;
    for (const Side side : {south, north, west, east}) {
      if (!subdomain.neighbour(side)) continue;
      // Narrower columns would waste a CPU's vectors, and leave the interior's rows unaligned.
      is_along_x(side) ? peel(side, Layout::alignment, &Box::first_column, &Box::columns)
                       : peel(side, depth, &Box::first_row, &Box::rows);
    }
  }

 private:
  void peel(Side side, Index thickness, Index Box::*first, Index Box::*length) {
    Box& strip = border.emplace_back(interior);
    strip.*length = std::min(thickness, interior.*length);
    interior.*length -= strip.*length;
    side == west || side == south ? interior.*first += strip.*length : strip.*first += interior.*length;
  }
};

}  // namespace freshet::detail
