#include "freshet/grid/step_reduction.hpp"

#include <algorithm>

namespace freshet {
namespace {

// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature
void combine(void* terms, void* results, int* /*one*/, MPI_Datatype* type) {
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  for (std::size_t n = 0; n < bytes / sizeof(double); ++n) {
    const double term = static_cast<const double*>(terms)[n];
    double& result = static_cast<double*>(results)[n];
    result = n < StepReduction::first_sum ? std::max(result, term) : result + term;
  }
}

}  // namespace

StepReduction::StepReduction(const World& world, int sums, Timers& timers)
    : world_(world), timer_(timers["freshet::grid::reduction"]) {
  // As one element, the values cannot be split up on their way.
  MPI_Type_contiguous(first_sum + sums, MPI_DOUBLE, &type_);
  MPI_Type_commit(&type_);
  MPI_Op_create(combine, 1, &operation_);
}

StepReduction::~StepReduction() {
  MPI_Op_free(&operation_);
  MPI_Type_free(&type_);
}

void StepReduction::reduce(std::span<double> values) {
  const Phase phase(timer_, {static_cast<double>(values.size_bytes()), 0});
  if (world_.size() == 1) return;
  if (values.size() == first_sum) {  // networks can do a built-in operation themselves
    MPI_Allreduce(MPI_IN_PLACE, values.data(), first_sum, MPI_DOUBLE, MPI_MAX, world_.communicator());
  } else {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), 1, type_, operation_, world_.communicator());
  }
}

}  // namespace freshet
