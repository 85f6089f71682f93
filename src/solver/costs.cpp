#include "costs.hpp"

namespace freshet::detail {

Costs::Costs(const Case& flood) : bytes_per_value(flood.scheme.bytes_per_value()), order(flood.scheme.order) {
  const auto array_if_varying = [&](const FieldSource& source) {
    return arrays(source.uniform_value() == nullptr ? 1 : 0);
  };
  // By flux, then by order. tests/benchmarks/count_costs.py checks the totals.
  using FlopsByScheme = std::array<std::array<double, 2>, 2>;
  const auto flux = static_cast<std::size_t>(flood.scheme.flux);
  face.flops = FlopsByScheme{{{60, 196}, {146, 249}}}.at(flux).at(order - 1);
  gentle_face.flops = FlopsByScheme{{{46, 145}, {132, 200}}}.at(flux).at(order - 1);
  if (!flood.rain.is_uniform()) update = update + arrays(1);

  const Cost frictionless = inverse_depth + Cost{0, 2};
  sources = frictionless;
  if (flood.friction) sources = sources + Cost{0, 13} + array_if_varying(flood.friction->coefficient);

  if (flood.wind) sources = sources + Cost{0, 2};

  Cost last_stage;
  if (order == 2) last_stage = arrays(3) + Cost{0, 10} + frictionless;
  if (flood.infiltration) {
    constexpr std::array<double, 3> capacity_flops{1, 28, 12};
    last_stage = last_stage +
                 Cost{2 * sizeof(double), 6 + capacity_flops.at(static_cast<std::size_t>(flood.infiltration->model))};
    for (const FieldSource& parameter : flood.infiltration->parameters)
      last_stage = last_stage + array_if_varying(parameter);
  }
  if (flood.output.needs_maxima()) last_stage = last_stage + arrays(6) + Cost{0, 5};
  sources = sources + last_stage * (1.0 / order);

  // About half of a face's work goes into its mass.
  const auto tracers = static_cast<double>(flood.tracers.size());
  advection = arrays(5) + own_faces() * 0.5 + (arrays(2) + Cost{0, 62}) * tracers;
  diffusion = arrays(1) + (arrays(2) + Cost{0, 52}) * tracers;
}

}  // namespace freshet::detail
