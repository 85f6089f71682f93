#include "survey.hpp"

#include "freshet/grid/reductions.hpp"
#include "freshet/grid/transfer.hpp"
#include "freshet/numerics/muscl.hpp"
#include "freshet/numerics/time_step.hpp"
#include "probes.hpp"

namespace freshet::detail {

template <class Real>
struct Interpolate {
  Array<const Real> now, before;
  double undone;

  KOKKOS_FUNCTION double operator()(Index k) const { return interpolated(now(k), before(k), undone); }
};

/// A quantity as it is written out.
template <class Real, class Stored = Interpolate<Real>>
struct Present {
  Array<const Real> bed;
  Stored stored;
  Quantity quantity = Quantity::depth;  ///< some are kept in another form

  static constexpr Real missing = std::numeric_limits<Real>::quiet_NaN();

  KOKKOS_FUNCTION Real operator()(Index k) const {
    const auto value = static_cast<Real>(stored(k));
    if (is_wall(bed(k)) || (quantity == Quantity::arrival_time && value == Maxima<Real>::not_reached)) return missing;
    return quantity == Quantity::max_speed ? sqrt(value) : value;
  }
};

template <class Real>
std::vector<Real> reused(Values spare) {
  auto* values = std::get_if<std::vector<Real>>(&spare);
  return values != nullptr ? std::move(*values) : std::vector<Real>();
}

template <class Value>
struct Copy {
  Array<Value> array;

  KOKKOS_FUNCTION Value operator()(Index k) const { return array(k); }
};

template <class Real>
double Survey<Real>::record_initial_state() const {
  const Layout layout = subdomain_.layout;
  const State<Real> state = fields_.now;
  const Maxima<Real> maxima = fields_.maxima;
  Real fastest = 0;
  Kokkos::parallel_reduce(
      "freshet::solver::initial_state", FlatRange(0, layout.cells()),
      KOKKOS_LAMBDA(Index n, Real & most) {
        const Index k = layout.nth(n);
        const Conserved<Real> cell = state.at(k);
        if (maxima.depth.data() != nullptr) maxima.record(k, cell, inverse_depth(cell.h), 0);
        most = larger(most, wave_speed(cell));
      },
      Kokkos::Max<Real>(fastest));
  return fastest;
}

template <class Real>
double Survey<Real>::greatest_frictionless_fall() const {
  const Layout layout = subdomain_.layout;
  const Array<const Real> bed = fields_.bed;
  const Parameter<Real> drag = fields_.drag;
  Real greatest = 0;
  Kokkos::parallel_reduce(
      "freshet::solver::greatest_fall", FlatRange(0, layout.cells()),
      KOKKOS_LAMBDA(Index n, Real & most) {
        if (*drag.from(static_cast<int>(n / layout.columns), static_cast<int>(n % layout.columns)) > 0) return;
        const Index k = layout.nth(n);
        const auto fall = [&](Index stride) {
          return fabs(2 * half_bed_slope(bed(k) - bed(k - stride), bed(k + stride) - bed(k)));
        };
        most = larger(fall(1), larger(fall(layout.pitch), most));
      },
      Kokkos::Max<Real>(greatest));
  return subdomain_.world.max(larger(greatest, Real(0)));
}

template <class Real>
Values Survey<Real>::field(Quantity quantity, double undone, Values spare) const {
  const auto& [now, before, maxima] = std::tie(fields_.now, fields_.before, fields_.maxima);
  const auto fixed = [](const Array<Real>& array) { return Interpolate<Real>{array, array, 0}; };
  const std::array<Interpolate<Real>, 7> in_order_of_quantities{{fixed(fields_.bed),
                                                                 {now.h, before.h, undone},
                                                                 {now.hu, before.hu, undone},
                                                                 {now.hv, before.hv, undone},
                                                                 fixed(maxima.depth),
                                                                 fixed(maxima.speed_squared),
                                                                 fixed(maxima.arrival)}};
  return take_cells<Real>(
      subdomain_.layout,
      Present<Real>{fields_.bed, in_order_of_quantities.at(static_cast<std::size_t>(quantity)), quantity},
      reused<Real>(std::move(spare)));
}

template <class Real>
Values Survey<Real>::concentration(int tracer, double undone, Values spare) const {
  return take_cells<Real>(subdomain_.layout, Present<Real, TracerSample<Real>>{fields_.bed, {fields_, tracer, undone}},
                          reused<Real>(std::move(spare)));
}

/// A concentration may be in any unit, so the terms are scaled to suit the exact sum.
template <class Real>
double Survey<Real>::amount(int tracer, double undone) const {
  const Layout layout = subdomain_.layout;
  const TracerSample<Real> sample(fields_, tracer, undone);
  double largest = 0;
  Kokkos::parallel_reduce(
      "freshet::solver::largest_amount", FlatRange(0, layout.cells()),
      KOKKOS_LAMBDA(Index n, double& most) { most = larger(most, fabs(sample.amount(layout.nth(n)))); },
      Kokkos::Max<double>(largest));
  int exponent = 0;
  std::frexp(subdomain_.world.max(largest), &exponent);
  const double scale = std::ldexp(1, -exponent);
  const auto scaled = KOKKOS_LAMBDA(Index k) { return sample.amount(k) * scale; };
  return sum_over_cells(subdomain_, scaled) / scale * grid_.cell_area();
}

template <class Real>
double Survey<Real>::volume(double undone) const {
  return sum_over_cells(subdomain_, Interpolate<Real>{fields_.now.h, fields_.before.h, undone}) * grid_.cell_area();
}

template <class Real>
double Survey<Real>::infiltrated_volume(double undone) const {
  if (fields_.soil.soaked.size() == 0) return 0;
  return sum_over_cells(subdomain_, Interpolate<double>{fields_.soil.soaked, fields_.soil.soaked_before, undone}) *
         grid_.cell_area();
}

template <class Real>
std::uint64_t Survey<Real>::state_hash() const {
  const Layout layout = subdomain_.layout;
  const State<Real> state = fields_.now;
  const Concentrations<Real> tracers = fields_.tracers.now;
  const int tracer_count = fields_.tracers.count;
  const Index columns = grid_.columns;
  const Index first = grid_.box().offset_of({subdomain_.box.first_row, subdomain_.box.first_column});
  std::uint64_t sum = 0;
  Kokkos::parallel_reduce(
      "freshet::solver::hash", FlatRange(0, layout.cells()),
      KOKKOS_LAMBDA(Index n, std::uint64_t & partial) {
        const auto number = static_cast<std::uint64_t>(first + n / layout.columns * columns + n % layout.columns);
        const Index k = layout.nth(n);
        const Conserved<Real> cell = state.at(k);
        std::uint64_t hash = hashed(hashed(hashed(number, cell.h), cell.hu), cell.hv);
        for (int tracer = 0; tracer < tracer_count; ++tracer) hash = hashed(hash, tracers.of(tracer)[k]);
        partial += hash;
      },
      sum);
  return subdomain_.world.sum(sum);
}

template <class Real>
CellIndex Survey<Real>::fastest_cell() const {
  const auto h = on_host(fields_.now.h);
  const auto hu = on_host(fields_.now.hu);
  const auto hv = on_host(fields_.now.hv);
  double fastest = -1;
  Index place = 0;
  for (Index n = 0; n < subdomain_.box.cells(); ++n) {
    const Index k = subdomain_.layout.nth(n);
    if (const double speed = wave_speed<Real>({h(k), hu(k), hv(k)}); speed > fastest) {
      fastest = speed;
      place = grid_.box().offset_of(subdomain_.box.cell_at(n));
    }
  }
  const World& world = subdomain_.world;
  return grid_.box().cell_at(world.min(fastest == world.max(fastest) ? place : grid_.box().cells()));
}

template <class Real>
auto Survey<Real>::saved_arrays() const -> std::map<std::string, AnyArray> {
  std::map<std::string, AnyArray> arrays{
      {"depth", fields_.now.h}, {"discharge_x", fields_.now.hu}, {"discharge_y", fields_.now.hv}};
  if (fields_.soil.soaked.size() > 0) arrays.emplace("infiltrated_depth", fields_.soil.soaked);
  if (const Maxima<Real>& maxima = fields_.maxima; maxima.depth.size() > 0) {
    arrays.insert(
        {{"max_depth", maxima.depth}, {"max_speed_squared", maxima.speed_squared}, {"arrival_time", maxima.arrival}});
  }
  for (int n = 0; n < fields_.tracers.count; ++n)
    arrays.emplace("tracer_" + flood_.tracers[n].name, fields_.tracers.now.field_of(n));
  return arrays;
}

template <class Real>
std::vector<std::string> Survey<Real>::saved_fields() const {
  std::vector<std::string> names;
  for (const auto& entry : saved_arrays()) names.push_back(entry.first);
  return names;
}

template <class Real>
Values Survey<Real>::save(const std::string& name) const {
  const AnyArray array = saved_arrays().at(name);
  if (const auto* floats = std::get_if<Array<float>>(&array))
    return take_cells<float>(subdomain_.layout, Copy<float>{*floats});
  return take_cells<double>(subdomain_.layout, Copy<double>{std::get<Array<double>>(array)});
}

template <class Real>
void Survey<Real>::load(const std::string& name, const Values& values) const {
  std::visit([&](const auto& array, const auto& list) { put_rows(array, subdomain_, subdomain_.box, list); },
             saved_arrays().at(name), values);
}

template class Survey<float>;
template class Survey<double>;

}  // namespace freshet::detail
