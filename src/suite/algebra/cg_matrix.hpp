// Poisson's matrix in compressed rows, and the three passes of an iteration of conjugate gradients with it.
#pragma once

#include "freshet/grid/subdomain.hpp"
#include "kokkos_kernels.hpp"
#include "support/total.hpp"

namespace freshet::suite::cg {

/// Rows and columns are positions in the layout, so the solver's halo exchange serves. The halo's rows are empty.
template <class Real>
SparseMatrix<Real> poisson_matrix(const Subdomain& part, Index n) {
  std::vector<int> row_starts, columns;
  std::vector<Real> values;
  columns.reserve(5 * part.box.cells());
  values.reserve(5 * part.box.cells());
  for (Index k = 0; k < part.box.cells(); ++k) {
    const auto [j, i] = part.box.cell_at(k);
    row_starts.resize(part.at({j, i}) + 1, static_cast<int>(columns.size()));
    for (const CellIndex cell : {CellIndex{j - 1, i}, {j, i - 1}, {j, i}, {j, i + 1}, {j + 1, i}}) {
      if (!Box{0, 0, n, n}.contains(cell)) continue;
      columns.push_back(static_cast<int>(part.at(cell)));
      values.push_back(cell.j == j && cell.i == i ? 4 : -1);
    }
  }
  row_starts.resize(part.layout.size() + 1, static_cast<int>(columns.size()));
  return {to_device("freshet::suite::row_starts", row_starts), to_device("freshet::suite::columns", columns),
          to_device("freshet::suite::values", values)};
}

/// A p, and the sum p . A p.
template <class Real>
struct Multiply {
  Layout layout;
  SparseMatrix<Real> a;
  View1D<const Real> p;
  View1D<Real> a_p;
  Total<double> p_a_p;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    p_a_p.add(team, tile,
              [layout = layout, starts = a.row_starts.data(), columns = a.columns.data(), values = a.values.data(),
               p = p.data(), a_p = a_p.data()](int j, int i) FRESHET_INLINE {
                const Index k = layout.at(j, i);
                Real sum = 0;
                for (int entry = starts[k]; entry < starts[k + 1]; ++entry)
                  sum = fma(values[entry], p[columns[entry]], sum);
                a_p[k] = sum;
                return p[k] * sum;
              });
  }
};

/// r -= alpha A p, and the sum r . r.
template <class Real>
struct LowerResidual {
  Layout layout;
  Real alpha;
  View1D<const Real> a_p;
  View1D<Real> r;
  Total<double> r_r;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    r_r.add(team, tile, [layout = layout, alpha = alpha, a_p = a_p.data(), r = r.data()](int j, int i) FRESHET_INLINE {
      const Index k = layout.at(j, i);
      r[k] = fma(-alpha, a_p[k], r[k]);
      return r[k] * r[k];
    });
  }
};

/// x += alpha p, and p = r + beta p. The first has waited for the second, so that p is read once.
template <class Real>
struct StepAndTurn {
  Layout layout;
  Real alpha, beta;
  View1D<const Real> r;
  View1D<Real> x, p;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    team.for_each_cell(tile, [&](int j, int i) FRESHET_INLINE {
      const Index k = layout.at(j, i);
      x(k) = fma(alpha, p(k), x(k));
      p(k) = fma(beta, p(k), r(k));
    });
  }
};

}  // namespace freshet::suite::cg
