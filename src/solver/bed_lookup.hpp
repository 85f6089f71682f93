// The bed of chosen cells on the host, whichever ranks hold them.
#pragma once

#include "fields.hpp"
#include "freshet/input/rim_ground.hpp"

namespace freshet::detail {

/// Collective. The result answers for this rank's own cells, and for those that it asks for.
template <class Real>
BedAt look_up_beds(const Case& flood, const Subdomain& subdomain, const Fields<Real>& fields,
                   const std::vector<CellIndex>& cells);

}  // namespace freshet::detail
