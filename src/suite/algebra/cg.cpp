// Conjugate gradients for Poisson's equation over ranks: with a stored matrix, and with none.
#include <fmt/format.h>

#include "cg_matrix.hpp"
#include "cg_reference.hpp"
#include "freshet/grid/halo.hpp"
#include "harness/benchmark.hpp"
#include "kokkos_kernels.hpp"
#include "libraries.hpp"
#include "support/total.hpp"

namespace freshet::suite {
namespace cg {

/// Row k of the matrix times a vector. The halo is zero outside the grid.
template <class Vector>
KOKKOS_FORCEINLINE_FUNCTION auto laplacian(const Vector& v, Index k, Index pitch) {
  return 4 * v(k) - ((v(k - 1) + v(k + 1)) + (v(k - pitch) + v(k + pitch)));
}

/// p = r + beta p, and the sum p . A p. Working out the neighbours' p again is cheaper than a pass over memory.
template <class Real>
struct NewDirection {
  Layout layout;
  Real beta;
  View1D<const Real> r, old_p;
  View1D<Real> p;
  Total<double> p_a_p;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    const auto direction = [beta = beta, old_p = old_p.data(), r = r.data()](Index k)
                               FRESHET_INLINE { return fma(beta, old_p[k], r[k]); };
    p_a_p.add(team, tile, [direction, layout = layout, p = p.data()](int j, int i) FRESHET_INLINE {
      const Index k = layout.at(j, i);
      const Real here = direction(k), term = here * laplacian(direction, k, layout.pitch);
      p[k] = here;
      return term;
    });
  }
};

/// x += alpha p, r -= alpha A p, and the sum r . r. A p is never stored.
template <class Real>
struct Descend {
  Layout layout;
  Real alpha;
  View1D<const Real> p;
  View1D<Real> x, r;
  Total<double> r_r;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    r_r.add(team, tile,
            [layout = layout, alpha = alpha, p = p.data(), x = x.data(), r = r.data()](int j, int i) FRESHET_INLINE {
              const Index k = layout.at(j, i);
              const Real residual = fma(-alpha, laplacian([p](Index at) { return p[at]; }, k, layout.pitch), r[k]);
              x[k] = fma(alpha, p[k], x[k]);
              r[k] = residual;
              return residual * residual;
            });
  }
};

Decomposition decomposition_of(Index n, int ranks) {
  Grid grid;
  grid.rows = grid.columns = n;
  Parallel parallel;
  parallel.place = "--size";
  return {grid, {}, parallel, ranks};
}

template <class Real>
class ConjugateGradients : public Benchmark {
 public:
  explicit ConjugateGradients(const Setup& setup) : Benchmark(setup) {
    std::vector<Real> b(layout_.size());
    for (Index k = 0; k < layout_.cells(); ++k) b[layout_.nth(k)] = right_hand_side(part_.box.cell_at(k), n_);
    b_ = to_device("freshet::suite::b", b);
    const auto pass = [&](const char* name) {
      const KnobRequest knobs = device_is_host ? KnobRequest{} : default_tile(256, 16);
      return &add_kernel(name, {layout_.columns, layout_.rows}, knobs);
    };
    if (!fused_) matrix_ = poisson_matrix<Real>(part_, n_);
    if (with_library_) return;
    new_direction_ = pass("cg_direction");
    descend_ = pass("cg_descend");
    if (!fused_) multiply_ = pass("cg_multiply");
  }

  void run() override {
    fill(x_, Real(0));
    fill(p_, Real(0));
    Kokkos::deep_copy(r_, b_);
    if (fused_) return iterate_fused();
    if (!with_library_) return iterate_with_matrix();
    if constexpr (with_kokkos_kernels) iterate_with_library();
  }

  Check check() override {
    const std::vector<double> expected = reference_solution(part_.box, n_, world());
    const auto x = on_host(x_);
    Check check;
    double largest = 0;
    for (Index k = 0; k < layout_.cells(); ++k) {
      const CellIndex cell = part_.box.cell_at(k);
      const double found = x(layout_.nth(k)), wanted = expected[reach_of(part_.box).offset_of(cell)];
      check.compare(found, wanted);
      check.value += right_hand_side(cell, n_) * found;
      largest = std::max(largest, std::fabs(wanted));
    }
    check.value = sum_over_ranks(check.value);
    check.tolerance = world().max(largest) * (sizeof(Real) == sizeof(double) ? 1e-10 : 1e-4);
    return check;
  }

  [[nodiscard]] Cost cost() const override {
    const double with_matrix = (with_library_ ? 19.0 : 15.0) * sizeof(Real) + 6 * sizeof(int);
    return Cost{fused_ ? 8.0 * sizeof(Real) : with_matrix, 20} * iterations * n_ * n_;
  }

 private:
  /// From p = 0, a descent of length zero finds the first r . r, and any beta gives p = r.
  void iterate_fused() {
    double r_r = descend(0), beta = 0;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      halo_.exchange({r_});
      std::swap(p_, spare_);
      new_direction_->launch(NewDirection<Real>{layout_, static_cast<Real>(beta), r_, spare_, p_, total_});
      halo_.exchange({p_});
      const double before = r_r;
      r_r = descend(r_r / sum_over_ranks(total_.take()));
      beta = r_r / before;
    }
  }

  double descend(double alpha) {
    descend_->launch(Descend<Real>{layout_, static_cast<Real>(alpha), p_, x_, r_, total_});
    return sum_over_ranks(total_.take());
  }

  void iterate_with_matrix() {
    const View1D<Real>& a_p = spare_;
    const auto lower_residual = [&](double alpha) {
      descend_->launch(LowerResidual<Real>{layout_, static_cast<Real>(alpha), a_p, r_, total_});
      return sum_over_ranks(total_.take());
    };
    Kokkos::deep_copy(p_, b_);
    double r_r = lower_residual(0);
    for (int iteration = 0; iteration < iterations; ++iteration) {
      halo_.exchange({p_});
      multiply_->launch(Multiply<Real>{layout_, matrix_, p_, a_p, total_});
      const double alpha = r_r / sum_over_ranks(total_.take()), before = r_r;
      r_r = lower_residual(alpha);
      new_direction_->launch(
          StepAndTurn<Real>{layout_, static_cast<Real>(alpha), static_cast<Real>(r_r / before), r_, x_, p_});
    }
  }

  void iterate_with_library() {
    using Library = KokkosKernelsCalls<Real>;
    const View1D<Real>& a_p = spare_;
    double r_r = sum_over_ranks(Library::dot(r_, r_)), beta = 0;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      Library::axpby(1, r_, beta, p_);
      halo_.exchange({p_});
      Library::spmv(matrix_, p_, a_p);
      const double alpha = r_r / sum_over_ranks(Library::dot(p_, a_p));
      Library::axpby(alpha, p_, 1, x_);
      Library::axpby(-alpha, a_p, 1, r_);
      const double before = r_r;
      r_r = sum_over_ranks(Library::dot(r_, r_));
      beta = r_r / before;
    }
  }

  [[nodiscard]] View1D<Real> zeros(const std::string& label) const {
    return filled_array<Real>(label, layout_.size(), 0);
  }

  bool fused_ = problem().variant == "fused";
  bool with_library_ = library_of(problem()) == Library::kokkos_kernels;
  Index n_ = problem().size;
  Subdomain part_{world(), decomposition_of(n_, world().size())};
  Layout layout_ = part_.layout;
  HaloExchange<Real, 1> halo_{part_, 1, HaloRoute::automatic, {}, timers()};
  View1D<Real> b_, x_ = zeros("freshet::suite::x"), r_ = zeros("freshet::suite::r");
  View1D<Real> p_ = zeros("freshet::suite::p"), spare_ = zeros("freshet::suite::spare");
  SparseMatrix<Real> matrix_;
  Total<double> total_;
  const Kernel* new_direction_ = nullptr;
  const Kernel* descend_ = nullptr;
  const Kernel* multiply_ = nullptr;
};

double bytes_needed(const Problem& problem, int ranks) {
  constexpr int smallest = 16;
  if (problem.size < smallest) {
    throw InputError("--size",
                     fmt::format("on so small a grid, cg converges before its {} iterations are over", iterations),
                     fmt::format("Give at least {}.", smallest));
  }
  const Box box = decomposition_of(problem.size, ranks).box_of(0);
  const double matrix = problem.variant == "fused" ? 0 : 5.0 * problem.word() + 6 * sizeof(int);
  // The host first holds a copy of the matrix, and later the reference solution.
  const double on_host = std::max(matrix, 4.0 * sizeof(double)) * reach_of(box).cells();
  return (5.0 * problem.word() + matrix) * Layout(box).size() + (device_is_host ? on_host : 0);
}

}  // namespace cg

KernelInfo cg_info() {
  return {.name = "cg",
          .purpose = "conjugate gradients for Poisson's equation",
          .size_means = "cells on a side",
          .variants = {{"fused", {2048}, 64},
                       {"csr", {2048}, 64},
                       needing_kokkos_kernels({"csr_kokkos_kernels", {2048}, 64})},
          .largest_size = 20'000,
          .bytes_needed = cg::bytes_needed,
          .create = create<cg::ConjugateGradients>,
          .repetitions = 5};
}

}  // namespace freshet::suite
