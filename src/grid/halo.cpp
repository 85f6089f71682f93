#include "freshet/grid/halo.hpp"

#include "freshet/runtime/array.hpp"
#include "freshet/runtime/device.hpp"

namespace freshet {
namespace detail {

template <class Real, int field_count, bool packs>
struct CopyHalo {
  Kokkos::Array<Array<Real>, field_count> fields;
  Array<const Index> cells;
  Array<Real> buffer;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    team.for_each_cell(tile, [&](int /*row*/, int n) {
      for (int f = 0; f < field_count; ++f) {
        Real& in_field = fields[f](cells(n));
        Real& in_buffer = buffer(n * field_count + f);
        packs ? in_buffer = in_field : in_field = in_buffer;
      }
    });
  }
};

}  // namespace detail

namespace {

int length_of(Side side, const Layout& layout) { return is_along_x(side) ? layout.rows : layout.columns; }

enum class Direction { inwards, outwards };

/// The `depth` layers of cells inside or outside each side that has a neighbour, nearest first.
std::vector<Index> cells_along_sides(const Subdomain& subdomain, int depth, Direction direction) {
  const Layout& layout = subdomain.layout;
  std::vector<Index> cells;
  for (const Side side : all_sides) {
    for (int layer = 0; subdomain.neighbour(side) && layer < depth; ++layer) {
      for (int n = 0; n < length_of(side, layout); ++n) {
        const std::array<CellIndex, 4> outermost{{{n, 0}, {n, layout.columns - 1}, {0, n}, {layout.rows - 1, n}}};
        cells.push_back(
            layout.at(next_to(outermost.at(side), side, direction == Direction::inwards ? -layer : layer + 1)));
      }
    }
  }
  return cells;
}

HaloRoute resolve(HaloRoute route) {
  if (route != HaloRoute::automatic) return route;
  return mpi_reaches_device_memory() ? HaloRoute::direct : HaloRoute::staged;
}

template <class Buffer>
Buffer make_buffer(const std::vector<Index>& cells, int field_count, HaloRoute route) {
  const std::size_t size = cells.size() * field_count;
  return {to_device("freshet::halo::cells", cells), decltype(Buffer::values)("freshet::halo::values", size),
          decltype(Buffer::staged)("freshet::halo::staged", route == HaloRoute::staged ? size : 0)};
}

}  // namespace

template <class Real, int field_count>
HaloExchange<Real, field_count>::HaloExchange(const Subdomain& subdomain, int depth, HaloRoute route,
                                              const Tuning& tuning, Timers& timers)
    : passes_(static_cast<int>(divide_rounding_up(depth, subdomain.decomposition.thinnest_part()))),
      route_(resolve(route)),
      outgoing_(make_buffer<Buffer>(cells_along_sides(subdomain, depth, Direction::inwards), field_count, route_)),
      incoming_(make_buffer<Buffer>(cells_along_sides(subdomain, depth, Direction::outwards), field_count, route_)),
      pack_(timers, "halo", "pack", tuning.request_for("pack"), {outgoing_.cells.extent_int(0), 1},
            {2 * field_count * sizeof(Real), 0}),
      unpack_(timers, "halo", "unpack", tuning.request_for("unpack"), {incoming_.cells.extent_int(0), 1},
              {2 * field_count * sizeof(Real), 0}),
      stage_timer_(timers["freshet::halo::stage"]),
      wait_timer_(timers["freshet::halo::wait"]) {
  Real* sent = route_ == HaloRoute::staged ? outgoing_.staged.data() : outgoing_.values.data();
  Real* received = route_ == HaloRoute::staged ? incoming_.staged.data() : incoming_.values.data();
  MPI_Datatype type = sizeof(Real) == 8 ? MPI_DOUBLE : MPI_FLOAT;
  MPI_Comm communicator = subdomain.world.communicator();
  for (const Side side : all_sides) {
    const auto neighbour = subdomain.neighbour(side);
    if (!neighbour) continue;
    // The tag is the direction of travel, as one rank may be the neighbour on two sides.
    const int count = length_of(side, subdomain.layout) * depth * field_count;
    MPI_Recv_init(received, count, type, *neighbour, opposite(side), communicator, &requests_.emplace_back());
    MPI_Send_init(sent, count, type, *neighbour, side, communicator, &requests_.emplace_back());
    received += count;
    sent += count;
  }
}

template <class Real, int field_count>
HaloExchange<Real, field_count>::~HaloExchange() {
  for (MPI_Request& request : requests_) MPI_Request_free(&request);
}

template <class Real, int field_count>
void HaloExchange<Real, field_count>::exchange(const Fields& fields) {
  for (int pass = 0; !requests_.empty() && pass < passes_; ++pass) exchange_once(fields);
}

template <class Real, int field_count>
void HaloExchange<Real, field_count>::exchange_once(const Fields& fields) {
  const Cost traffic{static_cast<double>(outgoing_.values.size() * sizeof(Real)), 0};
  const auto stage = [&](const auto& to, const auto& from) {
    if (route_ != HaloRoute::staged) return;
    const Phase phase(stage_timer_, traffic);
    Kokkos::deep_copy(to, from);
  };

  pack_.launch_and_wait(detail::CopyHalo<Real, field_count, true>{fields, outgoing_.cells, outgoing_.values});
  stage(outgoing_.staged, outgoing_.values);
  {
    const Phase phase(wait_timer_, traffic);
    MPI_Startall(static_cast<int>(requests_.size()), requests_.data());
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }
  stage(incoming_.values, incoming_.staged);
  unpack_.launch(detail::CopyHalo<Real, field_count, false>{fields, incoming_.cells, incoming_.values});
}

template class HaloExchange<double, 1>;
template class HaloExchange<float, 1>;
template class HaloExchange<double, 3>;
template class HaloExchange<float, 3>;

}  // namespace freshet
