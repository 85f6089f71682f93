// From a case to a solver. Whatever can be refused is refused here, on all ranks together.
#include <fmt/format.h>

#include "freshet/runtime/device.hpp"
#include "freshet/runtime/memory.hpp"
#include "solver.hpp"

namespace freshet {
namespace {

/// On a GPU, a small grid has too few strips to keep the device busy.
Variant variant_for(const Case& flood, Index cells_on_rank) {
  constexpr Index smallest_to_march = 1 << 19;
  return flood.tuning.variant.value_or(device_is_host || cells_on_rank >= smallest_to_march ? Variant::march
                                                                                            : Variant::cell);
}

/// So that a knob is refused before the input is read, and even if this case does not launch its kernel.
void check_execution(const Case& flood) {
  for (const auto& [kernel, request] : flood.tuning.kernels) choose_knobs(request, {1, 1});
  if (flood.parallel.halo == HaloRoute::direct && !mpi_reaches_device_memory()) {
    throw InputError(flood.name + ": parallel.halo", "this MPI does not say that it can reach the device's memory",
                     "Use auto or staged, or load a GPU-aware MPI.");
  }
}

template <class Real>
Footprint place_on_grid(const Case& flood, const Subdomain& subdomain, const Array<Real>& bed) {
  Timers untimed(TimerMode::phases);
  HaloExchange<Real, 1>(subdomain, Layout::halo, flood.parallel.halo, flood.tuning, untimed).exchange({{bed}});
  const auto heights = on_host(bed);
  return find_footprint(flood, subdomain.box, [&](CellIndex cell) { return !is_wall(heights(subdomain.at(cell))); });
}

template <class Real>
std::unique_ptr<Simulation> create_in(const Case& flood, const Subdomain& subdomain, Timers& timers) {
  const World& world = subdomain.world;
  detail::Setup<Real> setup;
  setup.variant = variant_for(flood, flood.grid.box().cells() / world.size());
  world.together([&] { setup.rain = open_rain(flood, subdomain.box); });
  setup.fields = detail::load_fields<Real>(flood, subdomain, *setup.rain);
  setup.footprint = place_on_grid(flood, subdomain, setup.fields.bed);

  std::vector<Index> counts = count_footprint(flood, setup.footprint);
  world.sum(counts);
  world.together([&] { require_footholds(flood, counts); });
  const auto first_source = counts.begin() + std::ssize(flood.boundaries);
  setup.source_cells.assign(first_source, first_source + std::ssize(flood.sources));
  return std::make_unique<detail::Solver<Real>>(flood, subdomain, std::move(setup), timers);
}

}  // namespace

Decomposition Simulation::plan(const Case& flood, int ranks) {
  check_execution(flood);
  return {flood.grid, {flood.is_periodic(west), flood.is_periodic(south)}, flood.parallel, ranks};
}

double Simulation::bytes_needed(const Case& flood, const Box& box) {
  const int flux_arrays = flood.tuning.variant == Variant::split ? detail::split_flux_arrays : 0;
  const int copies_for_output = flood.output.fields || flood.output.checkpoint_every ? 1 : 0;
  const double bytes_per_cell =
      detail::field_bytes_per_cell(flood) + (flux_arrays + copies_for_output) * flood.scheme.bytes_per_value();
  return bytes_per_cell * static_cast<double>(Layout(box).size());
}

std::unique_ptr<Simulation> Simulation::create(const Case& flood, const World& world, Timers& timers) {
  const Phase phase(timers["freshet::solver::set_up"]);
  std::optional<Subdomain> subdomain;
  world.together([&] { subdomain = Subdomain{world, plan(flood, world.size())}; });
  require_memory(world, bytes_needed(flood, subdomain->box), flood.grid_place,
                 fmt::format("{} x {} cells", flood.grid.columns, flood.grid.rows));
  return flood.scheme.precision == Precision::double_precision ? create_in<double>(flood, *subdomain, timers)
                                                               : create_in<float>(flood, *subdomain, timers);
}

}  // namespace freshet
