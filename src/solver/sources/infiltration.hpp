// Water that the soil takes in.
#pragma once

#include "cell_batch.hpp"
#include "freshet/numerics/infiltration.hpp"

namespace freshet::detail {

template <class Real>
struct SoilInfiltration {
  static Cost cost(const Case& flood) {
    if (!flood.infiltration) return {};
    const SoilModel model = flood.infiltration->model;
    return {2 * sizeof(double), model == SoilModel::horton                                           ? 34.0
                                : model == SoilModel::green_ampt || model == SoilModel::curve_number ? 18.0
                                                                                                     : 7.0};
  }

  bool is_on = false;
  SoilModel model = SoilModel::constant;
  Kokkos::Array<Parameter<Real>, 3> parameters;
  Parameter<Real> rain;
  /// The depth taken in, now and a step ago. Single precision would lose the small increments.
  View1D<double> infiltrated, infiltrated_before;

  void declare(const Case& flood, FieldRegistry& fields) {
    if (!flood.infiltration) return;
    is_on = true;
    model = flood.infiltration->model;
    const std::vector<SoilParameter> used = parameters_of(model);
    for (std::size_t n = 0; n < parameters.size(); ++n) {
      if (n >= used.size())
        fields.add_uniform("soil", parameters[n], 0);
      else
        fields.add_parameter("soil", parameters[n], flood.infiltration->parameters[n],
                             [unit = used[n].unit, model = model](double value) {
                               return model == SoilModel::curve_number ? 0.254 * (100 / value - 1) : value * unit;
                             });
    }
    fields.add<double>({"infiltrated_depth", Role::history, {&infiltrated, &infiltrated_before}});
  }

  KOKKOS_FUNCTION void begin_step(double /*from*/, double /*to*/) const {}

  KOKKOS_INLINE_FUNCTION void apply(CellBatch<Real>& cells, StepSize<Real> step) const {
    const Real dt = step.dt, middle_time = step.end_time - dt / 2;
    const Real *a = cells.values_of(parameters[0]), *b = cells.values_of(parameters[1]),
               *c = cells.values_of(parameters[2]);
    switch (model) {
      case SoilModel::constant: return drain(cells, [&](int n, Real /*so_far*/) FRESHET_INLINE { return a[n] * dt; });
      case SoilModel::horton:
        return drain(cells, [&](int n, Real /*so_far*/)
                                FRESHET_INLINE { return horton_capacity(a[n], b[n], c[n], middle_time, dt); });
      case SoilModel::green_ampt:
        return drain(cells, [&](int n, Real so_far)
                                FRESHET_INLINE { return green_ampt_capacity(a[n], b[n] * c[n], so_far, dt); });
      case SoilModel::curve_number:
        return drain(cells, [&, rate = cells.values_of(rain)](int n, Real so_far)
                                FRESHET_INLINE { return curve_number_loss(a[n], so_far, rate[n] * dt); });
      case SoilModel::initial_continuing:
        return drain(cells, [&](int n, Real so_far) FRESHET_INLINE { return larger(a[n] - so_far, b[n] * dt); });
    }
  }

  /// The soil gets what the cell has really lost, rounding included, so the budget closes.
  template <class Capacity>
  KOKKOS_FORCEINLINE_FUNCTION void drain(CellBatch<Real>& cells, const Capacity& capacity) const {
    const double* before = &infiltrated_before(cells.first);
    double* now = &infiltrated(cells.first);
    cells.set_each([&](int n) FRESHET_INLINE {
      const Conserved<Real> cell = drained(cells.at(n), capacity(n, static_cast<Real>(before[n])));
      now[n] = before[n] + static_cast<double>(cells.at(n).h - cell.h);
      return cell;
    });
  }
};

}  // namespace freshet::detail
