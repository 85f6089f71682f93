// A sum whose result does not depend on the order of its terms, and so not on ranks or threads.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

#include "freshet/runtime/world.hpp"

namespace freshet {

/// Fixed point, in three integers whose units are 2^-10, 2^-40 and 2^-70. Each has room for 2^33 terms below 2^20.
struct ExactSum {
  static constexpr double coarse_units = 1 << 10;
  static constexpr std::int64_t radix = 1 << 30;

  std::int64_t coarse = 0;
  std::int64_t middle = 0;
  std::int64_t fine = 0;

  /// Every operation is exact, but for dropping what lies below the finest unit.
  KOKKOS_FORCEINLINE_FUNCTION void add(double term) {
    double rest = term * coarse_units;
    coarse += take_whole(rest);
    middle += take_whole(rest);
    fine += take_whole(rest);
  }

  void add(const ExactSum& other);
  [[nodiscard]] double value() const;
  /// Without carrying. Order does not show in it if the parts of sums were only ever added one by one.
  [[nodiscard]] KOKKOS_FUNCTION double value_as_it_stands() const {
    const double fraction = (static_cast<double>(middle) + static_cast<double>(fine) / radix) / radix;
    return (static_cast<double>(coarse) + fraction) / coarse_units;
  }
  /// The one way to write this value with both lower parts in [0, radix).
  [[nodiscard]] ExactSum carried() const;

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t take_whole(double& rest) {
    const auto whole = static_cast<std::int64_t>(rest);
    rest = (rest - static_cast<double>(whole)) * radix;
    return whole;
  }
};

/// Collective, in place.
void sum_over_ranks(const World& world, std::span<ExactSum> sums);

}  // namespace freshet
