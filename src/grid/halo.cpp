#include "freshet/grid/halo.hpp"

#include <algorithm>

#include "freshet/runtime/array.hpp"
#include "freshet/runtime/device.hpp"

namespace freshet {
namespace detail {

template <class Real, int field_count, bool packs>
struct CopyHalo {
  Kokkos::Array<View1D<Real>, field_count> fields;
  View1D<const Index> cells;
  View1D<Real> buffer;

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

/// Each is followed or preceded by its opposite, and its place here tags the messages that travel that way.
constexpr std::array<CellIndex, 8> directions{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, -1}, {1, 1}, {-1, 1}, {1, -1}}};

/// The cells that a rank exchanges with one neighbour.
struct Link {
  int direction, rank;
  Box sent, received;
};

std::vector<Link> links_of(const Subdomain& subdomain, int depth, Corners corners) {
  std::vector<Link> links;
  for (int direction = 0; direction < (corners == Corners::filled ? 8 : 4); ++direction) {
    const auto [up, right] = directions.at(direction);
    std::optional<int> rank = subdomain.world.rank();
    if (up != 0) rank = subdomain.decomposition.neighbour(*rank, up > 0 ? north : south);
    if (right != 0 && rank) rank = subdomain.decomposition.neighbour(*rank, right > 0 ? east : west);
    if (!rank) continue;
    const Index layers = direction < 4 ? depth : 1;
    const Index rows = subdomain.box.rows, columns = subdomain.box.columns;
    const Box sent{up > 0 ? rows - layers : 0, right > 0 ? columns - layers : 0, up == 0 ? rows : layers,
                   right == 0 ? columns : layers};
    links.push_back({direction,
                     *rank,
                     sent,
                     {sent.first_row + up * layers, sent.first_column + right * layers, sent.rows, sent.columns}});
  }
  return links;
}

std::vector<Index> cells_of(const std::vector<Link>& links, Box Link::*part, const Layout& layout) {
  std::vector<Index> cells;
  for (const Link& link : links) {
    for (Index n = 0; n < (link.*part).cells(); ++n) cells.push_back(layout.at((link.*part).cell_at(n)));
  }
  return cells;
}

template <class Buffer>
Buffer make_buffer(const std::vector<Index>& cells, int field_count, HaloRoute route) {
  const std::size_t size = cells.size() * field_count;
  return {to_device("freshet::halo::cells", cells), decltype(Buffer::values)("freshet::halo::values", size),
          decltype(Buffer::staged)("freshet::halo::staged", route == HaloRoute::staged ? size : 0)};
}

}  // namespace

HaloRoute resolve(HaloRoute route) {
  if (route != HaloRoute::automatic) return route;
  return mpi_is_trusted_with_device_memory() ? HaloRoute::direct : HaloRoute::staged;
}

template <class Real, int field_count>
HaloExchange<Real, field_count>::HaloExchange(const Subdomain& subdomain, int depth, HaloRoute route,
                                              const Tuning& tuning, Timers& timers, Corners corners)
    : passes_(static_cast<int>(divide_rounding_up(depth, subdomain.decomposition.thinnest_part()))),
      bypasses_mpi_(subdomain.world.size() == 1 && route == HaloRoute::automatic),
      route_(bypasses_mpi_ ? HaloRoute::direct : resolve(route)),
      outgoing_(make_buffer<Buffer>(cells_of(links_of(subdomain, depth, corners), &Link::sent, subdomain.layout),
                                    field_count, route_)),
      incoming_(make_buffer<Buffer>(cells_of(links_of(subdomain, depth, corners), &Link::received, subdomain.layout),
                                    field_count, route_)),
      pack_(timers, "halo", "pack", tuning.request_for("pack"), {outgoing_.cells.extent_int(0), 1},
            {2 * field_count * sizeof(Real), 0}),
      unpack_(timers, "halo", "unpack", tuning.request_for("unpack"), {incoming_.cells.extent_int(0), 1},
              {2 * field_count * sizeof(Real), 0}),
      times_kernels_(timers.mode() == TimerMode::kernels),
      stage_timer_(timers["freshet::halo::stage"]),
      wait_timer_(timers[halo_wait_label]) {
  std::vector<Link> links = links_of(subdomain, depth, corners);
  if (bypasses_mpi_) {
    // What leaves by one side comes in by the opposite one.
    std::ranges::sort(links, {}, [](const Link& link) { return link.direction ^ 1; });
    incoming_.cells = to_device("freshet::halo::cells", cells_of(links, &Link::received, subdomain.layout));
    incoming_.values = outgoing_.values;
    return;
  }
  Real* sent = route_ == HaloRoute::staged ? outgoing_.staged.data() : outgoing_.values.data();
  Real* received = route_ == HaloRoute::staged ? incoming_.staged.data() : incoming_.values.data();
  MPI_Datatype type = sizeof(Real) == 8 ? MPI_DOUBLE : MPI_FLOAT;
  MPI_Comm communicator = subdomain.world.communicator();
  for (const Link& link : links) {
    // The tag matters, as one rank may be the neighbour on several sides.
    const int count = static_cast<int>(link.sent.cells()) * field_count;
    MPI_Recv_init(received, count, type, link.rank, link.direction ^ 1, communicator, &requests_.emplace_back());
    MPI_Send_init(sent, count, type, link.rank, link.direction, communicator, &requests_.emplace_back());
    received += count;
    sent += count;
  }
}

template <class Real, int field_count>
HaloExchange<Real, field_count>::~HaloExchange() {
  // Also after an error, or a late message would land in freed memory.
  if (under_way_) MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  for (MPI_Request& request : requests_) MPI_Request_free(&request);
}

template <class Real, int field_count>
void HaloExchange<Real, field_count>::start(const Fields& fields) {
  if (outgoing_.values.size() == 0) return;
  finish();
  under_way_ = fields;
  send();
}

template <class Real, int field_count>
void HaloExchange<Real, field_count>::finish() {
  if (!under_way_) return;
  receive();
  for (int pass = 1; pass < passes_; ++pass) {
    send();
    receive();
  }
  under_way_.reset();
}

template <class Real, int field_count>
void HaloExchange<Real, field_count>::send() {
  const detail::CopyHalo<Real, field_count, true> packing{*under_way_, outgoing_.cells, outgoing_.values};
  if (bypasses_mpi_) return pack_.launch(packing);
  pack_.launch_and_wait(packing);
  if (route_ == HaloRoute::staged) {
    const Phase phase(stage_timer_, traffic());
    Kokkos::deep_copy(ExecutionSpace(), outgoing_.staged, outgoing_.values);
    ExecutionSpace().fence();
  }
  MPI_Startall(static_cast<int>(requests_.size()), requests_.data());
}

template <class Real, int field_count>
void HaloExchange<Real, field_count>::receive() {
  if (!bypasses_mpi_) {
    const Phase phase(wait_timer_, traffic());
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }
  if (route_ == HaloRoute::staged) {
    // The copy is queued behind the interior's kernel, and waited for only if every kernel is being timed.
    const Phase phase(stage_timer_, traffic());
    Kokkos::deep_copy(ExecutionSpace(), incoming_.values, incoming_.staged);
    if (times_kernels_) ExecutionSpace().fence();
  }
  unpack_.launch(detail::CopyHalo<Real, field_count, false>{*under_way_, incoming_.cells, incoming_.values});
}

template class HaloExchange<double, 1>;
template class HaloExchange<float, 1>;
template class HaloExchange<double, 3>;
template class HaloExchange<float, 3>;

}  // namespace freshet
