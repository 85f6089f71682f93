// The three shapes of the step kernel. They call the same functions on the same values, so they give the same bits.
#pragma once

#include <deque>
#include <memory>

#include "freshet/runtime/kernel.hpp"
#include "stage.hpp"

namespace freshet::detail {

struct StepperSetting {
  const Case& flood;
  const Tuning& tuning;
  Layout layout;
  Timers& timers;
};

template <class Real>
struct Stepper {
  virtual ~Stepper() = default;
  /// Advances the awake cells in its region, after the boundary kernel, and reports their fastest wave.
  virtual void advance(const Stage<Real>& stage) = 0;

  std::deque<Kernel> kernels;
};

template <class Real>
std::unique_ptr<Stepper<Real>> make_march(const StepperSetting& setting, const Box& region);
template <class Real>
std::unique_ptr<Stepper<Real>> make_march_order_2(const StepperSetting& setting, const Box& region);
template <class Real>
std::unique_ptr<Stepper<Real>> make_cell(const StepperSetting& setting, const std::string& name,
                                         const std::vector<Box>& region);
template <class Real>
std::unique_ptr<Stepper<Real>> make_split(const StepperSetting& setting, const Box& region);

/// As many as leave each lane enough registers not to spill.
template <class Scheme>
inline constexpr int teams_that_fit = !Scheme::is_default                  ? 2
                                      : sizeof(typename Scheme::Real) == 8 ? 3
                                                                           : 4;

/// The arrays in which `split` keeps its fluxes.
constexpr int split_flux_arrays(int order) { return order == 1 ? 8 : 10; }

}  // namespace freshet::detail
