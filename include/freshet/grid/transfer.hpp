// Values on their way between a plain vector on the host and a field, with its halo, on the device.
#pragma once

#include "freshet/grid/subdomain.hpp"
#include "freshet/runtime/array.hpp"

namespace freshet {

/// `values` belong to `box`, which is some whole rows of the rank's own.
template <class To, class From>
void put_rows(const Array<To>& field, const Subdomain& subdomain, const Box& box, const std::vector<From>& values) {
  const auto source =
      Kokkos::create_mirror_view_and_copy(DeviceMemory(), HostSpan<const From>(values.data(), values.size()));
  const Layout layout = subdomain.layout;
  const Index skipped = (box.first_row - subdomain.box.first_row) * layout.columns;
  Kokkos::parallel_for(
      "freshet::grid::put", FlatRange(0, box.cells()),
      KOKKOS_LAMBDA(Index n) { field(layout.nth(skipped + n)) = static_cast<To>(source(n)); });
  Device().fence();
}

/// value_at(k) for each of the rank's own cells.
template <class Value, class ValueAt>
std::vector<Value> take_cells(const Layout& layout, const ValueAt& value_at) {
  std::vector<Value> values(layout.cells());
  const HostSpan<Value> on_host(values.data(), values.size());
  const auto on_device = Kokkos::create_mirror_view(DeviceMemory(), on_host);
  Kokkos::parallel_for(
      "freshet::grid::take", FlatRange(0, layout.cells()),
      KOKKOS_LAMBDA(Index n) { on_device(n) = value_at(layout.nth(n)); });
  Kokkos::deep_copy(on_host, on_device);
  Device().fence();
  return values;
}

}  // namespace freshet
