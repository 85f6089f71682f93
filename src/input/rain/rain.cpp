#include "freshet/input/rain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "freshet/base/error.hpp"
#include "rain_grid.hpp"

namespace freshet {
namespace {

/// Patch 0 takes `rate`, and the listed zones follow.
class ZonedRain final : public RainReader {
 public:
  explicit ZonedRain(const Case& flood) : flood_(flood), series_{flood.rain.rate.value_or(Series{})} {
    for (const auto& [zone, series] : flood.rain.zone_rates) {
      zones_.push_back(static_cast<double>(zone));
      series_.push_back(series);
    }
  }

  [[nodiscard]] int patch_of(CellIndex cell, double zone) const override {
    const auto found = std::lower_bound(zones_.begin(), zones_.end(), zone);
    if (found != zones_.end() && *found == zone) return 1 + static_cast<int>(found - zones_.begin());
    const Rain& rain = flood_.rain;
    if (!rain.zones || std::isnan(zone) || (rain.rate && zone == std::floor(zone))) return 0;
    throw InputError(rain.zones->place, fmt::format("zone {} in {} has no rate", zone, flood_.grid.describe(cell)),
                     "Zones are whole numbers. List each under rain.rates, or give rain.rate for the rest.");
  }

  [[nodiscard]] std::vector<double> rates_at(double time) const override {
    std::vector<double> rates(series_.size());
    std::transform(series_.begin(), series_.end(), rates.begin(),
                   [&](const Series& series) { return series.stepwise_at(time); });
    return rates;
  }

  [[nodiscard]] double next_break(double time) const override {
    double next = never;
    for (const Series& series : series_) next = std::min(next, series.next_break(time));
    return next;
  }

 private:
  const Case& flood_;
  std::vector<double> zones_;
  std::vector<Series> series_;
};

}  // namespace

std::vector<std::string> RainGaps::warnings(const Case& flood) const {
  if (first == never || !flood.rain.grid) return {};
  return {fmt::format("{}: some pixels over the domain are missing, first at {} s, and no rain falls from them.",
                      flood.rain.grid->place, first)};
}

std::unique_ptr<RainReader> open_rain(const Case& flood, const Box& window, std::shared_ptr<RainGaps> gaps) {
  if (flood.rain.grid)
    return std::make_unique<detail::GriddedRain>(*flood.rain.grid, flood.grid, window, std::move(gaps));
  return std::make_unique<ZonedRain>(flood);
}

}  // namespace freshet
