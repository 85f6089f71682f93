#include <cmath>

#include "freshet/base/checksum.hpp"
#include "freshet/input/rain.hpp"
#include "rain_grid.hpp"

namespace freshet {

std::function<std::uint64_t(double)> checksum_of_rain(const Case& flood, int part, int parts) {
  if (!flood.rain.grid) return [](double /*time*/) { return 0; };
  const auto rain = std::make_shared<detail::GriddedRain>(*flood.rain.grid, flood.grid, flood.grid.box());
  const Box all = rain->pixels();
  const Index first_row = all.rows * part / parts;
  const Box share{all.first_row + first_row, all.first_column, all.rows * (part + 1) / parts - first_row, all.columns};
  // Only changes count, and in single precision, so that the same rain may be saved in another way.
  return [=, sum = std::uint64_t{0}, since = 0.0, before = std::vector<float>(share.cells())](double time) mutable {
    while (since < time) {
      const std::vector<double> rates = rain->read_rates(since, share);
      for (Index n = 0; n < share.cells(); ++n) {
        const float rate = rates[n] > 0 ? static_cast<float>(std::min(rates[n], heaviest_rain)) : 0;
        if (rate != std::exchange(before[n], rate))
          sum += checksum_of(checksum_of(first_row * all.columns + n, static_cast<float>(since)), rate);
      }
      since = rain->next_break(since);
    }
    return sum;
  };
}

}  // namespace freshet
