// Passes over the whole state, outside the step. Those that give one number for the whole grid are collective.
// `overshoot` is as in probes.hpp.
#pragma once

#include "freshet/grid/reductions.hpp"
#include "freshet/grid/transfer.hpp"
#include "freshet/numerics/muscl.hpp"
#include "freshet/numerics/time_step.hpp"
#include "probes.hpp"

namespace freshet::detail {

template <class Real>
constexpr Real missing = std::numeric_limits<Real>::quiet_NaN();

template <class Real>
struct Interpolate {
  View1D<const Real> now, before;
  double overshoot;

  KOKKOS_FUNCTION double operator()(Index k) const { return interpolated(now(k), before(k), overshoot); }
};

/// The largest value_at(n) over this rank's cells, which `Layout::nth` counts.
template <class Value, class ValueAt>
Value max_over_cells(const std::string& label, const Layout& layout, const ValueAt& value_at) {
  Value largest = 0;
  Kokkos::parallel_reduce(
      label, FlatRange(0, layout.cells()), KOKKOS_LAMBDA(Index n, Value & most) { most = larger(most, value_at(n)); },
      Kokkos::Max<Value>(largest));
  return largest;
}

/// A View cannot hold plain pointers.
template <class Real>
struct Pointer {
  const Real* values;
};

/// A field as it was declared, at the time wanted.
template <class Real>
Interpolate<Real> stored(const FieldRegistry& fields, const std::string& name, double overshoot = 0) {
  const FieldRegistry::Component field = fields.find(name);
  return {std::get<View1D<Real>>(field.now), std::get<View1D<Real>>(field.before), overshoot};
}

/// value_at(k) on the host, with NaN for inactive cells.
template <class Real, class ValueAt>
Values on_active_cells(const Fields<Real>& fields, const ValueAt& value_at, Values spare) {
  const View1D<const Real> bed = fields.bed;
  auto* reused = std::get_if<std::vector<Real>>(&spare);
  return take_cells<Real>(
      fields.registry.layout(),
      KOKKOS_LAMBDA(Index k) { return is_wall(bed(k)) ? missing<Real> : static_cast<Real>(value_at(k)); },
      reused != nullptr ? std::move(*reused) : std::vector<Real>());
}

/// Enters the state at time 0 in the maxima, and returns this rank's fastest wave.
template <class Real>
double record_initial_state(const SubdomainState<Real>& local) {
  const Layout layout = local.subdomain.layout;
  const State<Real> state = local.fields.now;
  const Maxima<Real> maxima = local.fields.maxima;
  const auto record = KOKKOS_LAMBDA(Index n) {
    const Conserved<Real> cell = state.at(layout.nth(n));
    maxima.record_change(layout.nth(n), cell, inverse_depth(cell.h), 0);
    return wave_speed(cell);
  };
  return max_over_cells<Real>("freshet::solver::initial_state", layout, record);
}

/// The greatest fall of the bed over one cell that has no friction, in metres. Steps do not count.
template <class Real>
double greatest_frictionless_fall(const SubdomainState<Real>& local) {
  const Layout layout = local.subdomain.layout;
  const View1D<const Real> bed = local.fields.bed;
  const Parameter<Real> drag = local.fields.drag;
  const auto greatest = KOKKOS_LAMBDA(Index n) {
    if (*drag.from(static_cast<int>(n / layout.columns), static_cast<int>(n % layout.columns)) > 0) return Real(0);
    const Index k = layout.nth(n);
    const auto fall = [&](Index stride) {
      return fabs(2 * half_bed_slope(bed(k) - bed(k - stride), bed(k + stride) - bed(k)));
    };
    return larger(fall(1), larger(fall(layout.pitch), Real(0)));
  };
  return local.subdomain.world.max(max_over_cells<Real>("freshet::solver::greatest_fall", layout, greatest));
}

template <class Real>
Values field_of(const SubdomainState<Real>& local, Quantity quantity, double overshoot, Values spare) {
  switch (quantity) {
    case Quantity::max_speed:
    case Quantity::max_hazard: {
      const Interpolate<Real> square =
          stored<Real>(local.fields.registry, variable_for(quantity).name + std::string("_squared"));
      return on_active_cells(
          local.fields, KOKKOS_LAMBDA(Index k) { return sqrt(square.now(k)); }, std::move(spare));
    }
    case Quantity::arrival_time: {
      const Interpolate<Real> time = stored<Real>(local.fields.registry, "arrival_time");
      const auto if_reached = KOKKOS_LAMBDA(Index k) {
        return time.now(k) == Maxima<Real>::not_reached ? missing<Real> : time.now(k);
      };
      return on_active_cells(local.fields, if_reached, std::move(spare));
    }
    case Quantity::step_limit: {
      const Interpolate<Real> wave = stored<Real>(local.fields.registry, "max_wave_speed");
      const double reach = local.flood.time.cfl * local.flood.grid.cell_size;
      const auto if_wet = KOKKOS_LAMBDA(Index k) {
        return wave.now(k) > 0 ? step_for_waves(reach, wave.now(k)) : missing<double>;
      };
      return on_active_cells(local.fields, if_wet, std::move(spare));
    }
    case Quantity::max_level:
    case Quantity::peak_time: {
      const bool is_level = quantity == Quantity::max_level;
      const Interpolate<Real> depth = stored<Real>(local.fields.registry, "max_depth");
      const Interpolate<Real> other = stored<Real>(local.fields.registry, is_level ? "bed" : "peak_time");
      const auto if_wet = KOKKOS_LAMBDA(Index k) {
        return wetness(depth.now(k)) > 0 ? other.now(k) + (is_level ? depth.now(k) : 0) : missing<Real>;
      };
      return on_active_cells(local.fields, if_wet, std::move(spare));
    }
    case Quantity::duration:
      return on_active_cells(local.fields, stored<double>(local.fields.registry, "duration"), std::move(spare));
    case Quantity::bed:  // These are fields of the same name.
    case Quantity::depth:
    case Quantity::discharge_x:
    case Quantity::discharge_y:
    case Quantity::max_depth: break;
  }
  return on_active_cells(local.fields, stored<Real>(local.fields.registry, variable_for(quantity).name, overshoot),
                         std::move(spare));
}

template <class Real>
Values concentration_of(const SubdomainState<Real>& local, int tracer, double overshoot, Values spare) {
  return on_active_cells(local.fields, TracerSample<Real>(local.fields, tracer, overshoot), std::move(spare));
}

/// A concentration may be in any unit, so the terms are scaled to suit the exact sum.
template <class Real>
double amount_of(const SubdomainState<Real>& local, int tracer, double overshoot) {
  const Layout layout = local.subdomain.layout;
  const TracerSample<Real> sample(local.fields, tracer, overshoot);
  const auto size = KOKKOS_LAMBDA(Index n) { return fabs(sample.amount(layout.nth(n))); };
  const auto largest = max_over_cells<double>("freshet::solver::largest_amount", layout, size);
  int exponent = 0;
  std::frexp(local.subdomain.world.max(largest), &exponent);
  const double scale = std::ldexp(1, -exponent);
  const auto scaled = KOKKOS_LAMBDA(Index k) { return sample.amount(k) * scale; };
  return sum_over_cells(local.subdomain, scaled) / scale * local.flood.grid.cell_area();
}

template <class Real>
double water_volume(const SubdomainState<Real>& local, double overshoot) {
  return sum_over_cells(local.subdomain, Interpolate<Real>{local.fields.now.h, local.fields.before.h, overshoot}) *
         local.flood.grid.cell_area();
}

template <class Real>
double infiltrated_volume(const SubdomainState<Real>& local, double overshoot) {
  if (local.fields.source_terms.infiltrated.size() == 0) return 0;
  return sum_over_cells(local.subdomain, Interpolate<double>{local.fields.source_terms.infiltrated,
                                                             local.fields.source_terms.infiltrated_before, overshoot}) *
         local.flood.grid.cell_area();
}

template <class Real>
double infiltrated_amount(const SubdomainState<Real>& local, int tracer, double overshoot) {
  const TracerFields<Real>& tracers = local.fields.tracers;
  if (tracers.soaked.values.size() == 0) return 0;
  const Interpolate<double> soaked{tracers.soaked.field_of(tracer), tracers.soaked_before.field_of(tracer), overshoot};
  const double unit = tracers.units[tracer];
  const auto in_units = KOKKOS_LAMBDA(Index k) { return soaked(k) / unit; };
  return sum_over_cells(local.subdomain, in_units) * unit * local.flood.grid.cell_area();
}

/// `fields` is work space, with a place for each of the registry's components.
template <class Real>
std::uint64_t hash_of_state(const SubdomainState<Real>& local, const Mirrored<Pointer<Real>>& fields) {
  const Layout layout = local.subdomain.layout;
  int count = 0;
  for (const auto& [name, field] : local.fields.registry.components()) {
    if (field.role == Role::prognostic) fields.host(count++) = {std::get<View1D<Real>>(field.now).data()};
  }
  fields.send();
  const View1D<Pointer<Real>> prognostic = fields.device;
  const Index columns = local.flood.grid.columns;
  const Index first =
      local.flood.grid.box().offset_of({local.subdomain.box.first_row, local.subdomain.box.first_column});
  std::uint64_t sum = 0;
  Kokkos::parallel_reduce(
      "freshet::solver::hash", FlatRange(0, layout.cells()),
      KOKKOS_LAMBDA(Index n, std::uint64_t & partial) {
        auto hash = static_cast<std::uint64_t>(first + n / layout.columns * columns + n % layout.columns);
        const Index k = layout.nth(n);
        for (int field = 0; field < count; ++field) hash = hashed(hash, prognostic(field).values[k]);
        partial += hash;
      },
      sum);
  return local.subdomain.world.sum(sum);
}

/// The first cell with the fastest wave, or the first that is broken.
template <class Real>
CellIndex fastest_cell(const SubdomainState<Real>& local) {
  const auto h = on_host(local.fields.now.h);
  const auto hu = on_host(local.fields.now.hu);
  const auto hv = on_host(local.fields.now.hv);
  double fastest = -1;
  Index place = 0;
  for (Index n = 0; n < local.subdomain.box.cells(); ++n) {
    const Index k = local.subdomain.layout.nth(n);
    if (const double speed = wave_speed<Real>({h(k), hu(k), hv(k)}); speed > fastest) {
      fastest = speed;
      place = local.flood.grid.box().offset_of(local.subdomain.box.cell_at(n));
    }
  }
  const World& world = local.subdomain.world;
  return local.flood.grid.box().cell_at(
      world.min(fastest == world.max(fastest) ? place : local.flood.grid.box().cells()));
}

}  // namespace freshet::detail
