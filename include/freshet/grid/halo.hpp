// Fills the halo from the neighbouring ranks. Periodic sides are neighbours like any other.
#pragma once

#include <vector>

#include "freshet/grid/subdomain.hpp"
#include "freshet/runtime/kernel.hpp"

namespace freshet {

/// The timer for all waiting on neighbours.
inline constexpr const char* halo_wait_label = "freshet::halo::wait";

/// `automatic` becomes the best route that this MPI allows.
HaloRoute resolve(HaloRoute route);

/// The one cell that touches each corner of a subdomain.
enum class Corners { left_out, filled };

template <class Real, int field_count>
class HaloExchange {
 public:
  using Fields = Kokkos::Array<View1D<Real>, field_count>;

  /// `depth` cells on each side.
  HaloExchange(const Subdomain& subdomain, int depth, HaloRoute route, const Tuning& tuning, Timers& timers,
               Corners corners = Corners::left_out);
  ~HaloExchange();
  HaloExchange(const HaloExchange&) = delete;
  HaloExchange& operator=(const HaloExchange&) = delete;

  /// Sends the fields' outermost cells on their way.
  void start(const Fields& fields);
  /// Fills the halos of those fields, unless that has been done.
  void finish();
  void exchange(const Fields& fields) {
    start(fields);
    finish();
  }

  [[nodiscard]] Kernel& pack() { return pack_; }
  [[nodiscard]] Kernel& unpack() { return unpack_; }
  [[nodiscard]] HaloRoute route() const { return route_; }

 private:
  /// The cells for one neighbour after another, and their values.
  struct Buffer {
    View1D<const Index> cells;
    View1D<Real> values;
    Kokkos::View<Real*, PinnedMemory> staged;
  };

  void send();
  void receive();
  [[nodiscard]] Cost traffic() const { return {static_cast<double>(outgoing_.values.size() * sizeof(Real)), 0}; }

  int passes_;         // a rank that is thinner than the halo has to pass on what it has received
  bool bypasses_mpi_;  // a lone rank is its own neighbour
  HaloRoute route_;
  Buffer outgoing_;
  Buffer incoming_;
  Kernel pack_;
  Kernel unpack_;
  bool times_kernels_;
  Timer& stage_timer_;
  Timer& wait_timer_;
  std::vector<MPI_Request> requests_;
  std::optional<Fields> under_way_;
};

}  // namespace freshet
