// The three shapes of the step kernel. They call the same functions on the same values, so they give the same bits.
#pragma once

#include <memory>

#include "freshet/runtime/kernel.hpp"
#include "stage.hpp"

namespace freshet::detail {

template <class Real>
class Stepper {
 public:
  virtual ~Stepper() = default;
  /// Advances the inner cells, empties the others, and reports the fastest wave.
  virtual void advance(const Stage<Real>& stage) = 0;
  [[nodiscard]] virtual std::vector<KernelKnobs> knobs() const = 0;
};

template <class Real>
std::unique_ptr<Stepper<Real>> make_march(const Case& flood, const Layout& layout, Timers& timers);
template <class Real>
std::unique_ptr<Stepper<Real>> make_cell(const Case& flood, const Layout& layout, Timers& timers);
template <class Real>
std::unique_ptr<Stepper<Real>> make_split(const Case& flood, const Layout& layout, Timers& timers);

/// As many as leave each lane enough registers not to spill.
template <class Scheme>
inline constexpr int teams_that_fit = !Scheme::is_default                  ? 2
                                      : sizeof(typename Scheme::Real) == 8 ? 3
                                                                           : 4;

/// The arrays in which `split` keeps its fluxes.
inline constexpr int split_flux_arrays = 8;

}  // namespace freshet::detail
