// From a case to a solver, and what can be refused before any field is read.
#include <fmt/format.h>

#include "freshet/input/case_file.hpp"
#include "freshet/runtime/device.hpp"
#include "freshet/runtime/memory.hpp"
#include "solver.hpp"

namespace freshet {
namespace {

/// So that a knob is refused before the input is read, and even if this case does not launch its kernel.
void check_execution(const Case& flood) {
  for (const auto& [kernel, request] : flood.tuning.kernels) choose_knobs(request, {1, 1});
  if (flood.parallel.halo == HaloRoute::direct && !mpi_reaches_device_memory()) {
    throw InputError(flood.name + ": parallel.halo", "this MPI does not say that it can reach the device's memory",
                     "Use auto or staged, or load a GPU-aware MPI.");
  }
}

/// At set-up the host looks at the bed and the initial state together.
constexpr int arrays_seen_by_host = 4;

}  // namespace

Decomposition Simulation::plan(const Case& flood, int ranks) {
  check_case(flood);
  check_execution(flood);
  return {flood.grid, flood.periodicity(), flood.parallel, ranks};
}

MemoryNeed Simulation::memory_needed(const Case& flood, const Box& box) {
  const int flux_arrays = flood.tuning.variant == Variant::split ? detail::split_flux_arrays(flood.scheme.order) : 0;
  const int frame_copies = flood.output.fields_every && flood.output.background
                               ? std::max(flood.fields_written(VariableKind::in_frames), 1)
                               : 1;
  const int copies_for_output = (flood.output.fields ? frame_copies : 0) + (flood.output.checkpoint_every ? 1 : 0);
  // On its way to or from the host, one field at a time is packed on a GPU.
  const int in_transit = device_is_host ? 0 : 1;
  const Layout layout(box);
  const double bytes_per_cell = flood.scheme.precision == Precision::double_precision
                                    ? detail::Fields<double>(flood, layout).registry.bytes_per_cell()
                                    : detail::Fields<float>(flood, layout).registry.bytes_per_cell();
  const auto cells = static_cast<double>(layout.size());
  const double array = cells * flood.scheme.bytes_per_value();
  const MemoryNeed particles = detail::memory_for_particles(flood, box);
  const double seam_books = flood.time.is_local() ? detail::SeamBooks<double>::values_per_cell : 0;
  const double source_cells = cells_of_sources(flood, box);
  const auto for_source_cell =
      static_cast<double>((1 + flood.tracers.size()) * (sizeof(detail::FlowTotal) + sizeof(int)));
  return {source_cells * for_source_cell + cells * bytes_per_cell + (flux_arrays + in_transit + seam_books) * array +
              particles.on_device,
          std::max(copies_for_output, in_transit * arrays_seen_by_host) * array + particles.on_host +
              source_cells * (sizeof(CellIndex) + 4 * sizeof(int))};
}

void Simulation::require_room(const Case& flood, const World& world, MemoryNeed need) {
  const std::string grid = fmt::format("{} x {} cells", flood.grid.columns, flood.grid.rows);
  const double covered = cells_of_sources(flood, flood.grid.box());
  if (covered <= 2 * static_cast<double>(flood.grid.box().cells()))
    return require_memory(world, need, flood.grid_place, grid);
  require_memory(world, need, flood.name + ": sources",
                 fmt::format("{}, and the {:.3g} that the sources cover between them,", grid, covered),
                 "Narrow the sources, join those that overlap, or use more nodes.");
}

std::uint64_t Simulation::input_hash_of(const Case& flood, const CaseData& data, const World& world) {
  std::uint64_t hash = 0;
  data.read_fields(world, plan(flood, world.size()).box_of(world.rank()),
                   [&](const Band& band) { hash += detail::hash_of(band, flood); });
  return world.sum(hash);
}

std::unique_ptr<Simulation> Simulation::create_from(CaseData data, const Case& flood, const World& world,
                                                    Timers& timers) {
  const Phase phase(timers["freshet::solver::set_up"]);
  std::optional<Subdomain> subdomain;
  world.together([&] { subdomain = Subdomain{world, plan(flood, world.size())}; });
  if (flood.scheme.precision == Precision::double_precision)
    return std::make_unique<detail::Solver<double>>(flood, std::move(data), *subdomain, timers);
  return std::make_unique<detail::Solver<float>>(flood, std::move(data), *subdomain, timers);
}

}  // namespace freshet
