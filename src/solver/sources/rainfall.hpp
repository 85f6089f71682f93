// Keeps the rain field up to date, and counts what has fallen.
#pragma once

#include "freshet/grid/reductions.hpp"
#include "state/subdomain_state.hpp"

namespace freshet::detail {

struct RainRates {
  double total, heaviest;  ///< over all cells, in mm/h
};

template <class Real>
RainRates spread_rain(const View1D<Real>& rain, const View1D<const int>& patches, const View1D<const double>& rates,
                      const Subdomain& subdomain) {
  const auto rate_at = KOKKOS_LAMBDA(Index k) { return patches(k) < 0 ? 0.0 : rates(patches(k)); };
  double heaviest = 0;
  Kokkos::parallel_reduce(
      "freshet::solver::spread_rain", FlatRange(0, subdomain.layout.size()),
      KOKKOS_LAMBDA(Index k, double& most) {
        rain(k) = static_cast<Real>(rate_at(k) * mm_per_hour);
        most = larger(most, rate_at(k));
      },
      Kokkos::Max<double>(heaviest));
  return {sum_over_cells(subdomain, rate_at), subdomain.world.max(heaviest)};
}

template <class Real>
class Rainfall {
 public:
  explicit Rainfall(SubdomainState<Real>& state) : state_(state), timer_(state.timers["freshet::solver::rain"]) {
    start_interval(0, 0);
  }

  /// Collective. Starts the interval of constant rain that begins at `time`, after `fallen` m3.
  void start_interval(double time, double fallen) {
    const View1D<Real>& rain = state_.fields.rain.values;
    const View1D<int>& patches = state_.fields.rain_patch;
    const Phase phase(timer_, {static_cast<double>(rain.size() * sizeof(Real) + patches.size() * sizeof(int)), 0});
    RainRates rates{};
    if (state_.flood.rain.is_uniform()) {
      const double rate = state_.rain_reader->rates_at(time).front();
      fill(rain, static_cast<Real>(rate * mm_per_hour));
      rates = {rate * static_cast<double>(state_.fields.active_cells), rate};
    } else {
      std::vector<double> of_patches;
      state_.subdomain.world.together([&] { of_patches = state_.rain_reader->rates_at(time); });
      if (patch_rates_.host.size() == 0)
        patch_rates_ = Mirrored<double>("freshet::solver::rain_rates", of_patches.size());
      std::copy(of_patches.begin(), of_patches.end(), patch_rates_.host.data());
      patch_rates_.send();
      rates = spread_rain(rain, patches, patch_rates_.device, state_.subdomain);
      state_.share_for_half_step(state_.fields.rain);
    }
    start_ = time;
    end_ = state_.rain_reader->next_break(time);
    fallen_before_ = fallen;
    discharge_ = rates.total * mm_per_hour * state_.flood.grid.cell_area();
    heaviest_ = rates.heaviest * mm_per_hour;
  }

  [[nodiscard]] double interval_start() const { return start_; }
  [[nodiscard]] double interval_end() const { return end_; }
  /// In m3, from time 0 to a time within the interval.
  [[nodiscard]] double fallen_by(double time) const { return fallen_before_ + discharge_ * (time - start_); }
  /// In m/s.
  [[nodiscard]] double heaviest() const { return heaviest_; }

 private:
  SubdomainState<Real>& state_;
  Mirrored<double> patch_rates_;
  Timer& timer_;
  double start_ = 0;
  double end_ = 0;
  double fallen_before_ = 0;
  double discharge_ = 0;
  double heaviest_ = 0;
};

}  // namespace freshet::detail
