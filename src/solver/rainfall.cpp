#include "rainfall.hpp"

#include "freshet/grid/reductions.hpp"

namespace freshet::detail {

struct RainRates {
  double total, heaviest;  ///< over all cells, in mm/h
};

template <class Real>
RainRates spread_rain(const Array<Real>& rain, const Array<const int>& patches, const Array<const double>& rates,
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
Rainfall<Real>::Rainfall(const Case& flood, const Subdomain& subdomain, std::unique_ptr<RainReader> reader,
                         const Fields<Real>& fields, Timers& timers)
    : flood_(flood),
      subdomain_(subdomain),
      reader_(std::move(reader)),
      rain_(fields.rain.values),
      patches_(fields.rain_patch),
      active_cells_(fields.active_cells),
      timer_(timers["freshet::solver::rain"]) {
  start_spell(0, 0);
}

template <class Real>
void Rainfall<Real>::start_spell(double time, double fallen) {
  const Phase phase(timer_, {static_cast<double>(rain_.size() * sizeof(Real) + patches_.size() * sizeof(int)), 0});
  RainRates rates{};
  if (flood_.rain.is_uniform()) {
    const double rate = reader_->rates_at(time).front();
    fill(rain_, static_cast<Real>(rate * mm_per_hour));
    rates = {rate * static_cast<double>(active_cells_), rate};
  } else {
    std::vector<double> of_patches;
    subdomain_.world.together([&] { of_patches = reader_->rates_at(time); });
    if (patch_rates_.host.size() == 0) patch_rates_ = {"freshet::solver::rain_rates", of_patches.size()};
    std::copy(of_patches.begin(), of_patches.end(), patch_rates_.host.data());
    patch_rates_.send();
    rates = spread_rain(rain_, patches_, patch_rates_.device, subdomain_);
  }
  start_ = time;
  end_ = reader_->next_break(time);
  fallen_before_ = fallen;
  discharge_ = rates.total * mm_per_hour * flood_.grid.cell_area();
  heaviest_ = rates.heaviest * mm_per_hour;
}

template class Rainfall<float>;
template class Rainfall<double>;

}  // namespace freshet::detail
