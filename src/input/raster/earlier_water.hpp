// The water of an earlier run, as the start of this one.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "freshet/base/error.hpp"
#include "raster_formats.hpp"

namespace freshet::detail {

class EarlierWater {
 public:
  EarlierWater(const EarlierRun& run, const Grid& grid) : run_(run), grid_(grid) {
    for (const char* name : {"depth", "discharge_x", "discharge_y"})
      rasters_.push_back(open_raster(run.file, true, name, run.frame));
    if (run.has_bed) rasters_.push_back(open_raster(run.file, true, "bed"));
  }

  /// Where the bed has changed, the water keeps its level and its velocity. A film keeps its depth, or it would fill a
  /// new channel.
  void fill(Band& band) const {
    constexpr double film = 0.01;
    std::vector<std::vector<double>> old(rasters_.size(), std::vector<double>(band.bed.size()));
    for (std::size_t n = 0; n < rasters_.size(); ++n) rasters_[n]->read(band.box, old[n]);
    band.discharge_x = band.discharge_y = band.depth;
    for (std::size_t n = 0; n < band.bed.size(); ++n) {
      const double depth = old[0][n], rise = run_.has_bed ? band.bed[n] - old[3][n] : 0;
      if (std::isnan(band.bed[n]) || std::isnan(depth) || depth == 0) continue;
      if (!Range{0, highest_ground}.contains(depth) || !std::isfinite(old[1][n] + old[2][n] + rise)) {
        throw InputError(run_.place, "its water is unfit in " + grid_.describe(band.box.cell_at(static_cast<Index>(n))),
                         "Choose an earlier frame with initial.time.");
      }
      band.depth[n] = depth > film ? std::max(depth - rise, 0.0) : depth;
      band.discharge_x[n] = old[1][n] * (band.depth[n] / depth);
      band.discharge_y[n] = old[2][n] * (band.depth[n] / depth);
      band.velocity_x[n] = old[1][n] / depth;
      band.velocity_y[n] = old[2][n] / depth;
    }
  }

 private:
  const EarlierRun& run_;
  const Grid& grid_;
  std::vector<std::unique_ptr<Raster>> rasters_;
};

}  // namespace freshet::detail
