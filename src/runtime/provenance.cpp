#include "freshet/runtime/provenance.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <array>

#include "freshet/runtime/device.hpp"
#include "freshet/runtime/kokkos.hpp"
#include "freshet_build.hpp"

namespace freshet {
namespace {

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string whole = text.data();
  return whole.substr(0, whole.find_first_of(",\n"));
}

}  // namespace

std::string version() { return fmt::format("{} ({})", build::version, build::commit); }

Facts build_facts() {
  return {{"version", build::version},
          {"commit", build::commit},
          {"backend", ExecutionSpace::name()},
          {"kokkos", fmt::format("{}.{}.{}", kokkos_version / 10000, kokkos_version / 100 % 100, kokkos_version % 100)},
          {"compiler", build::compiler},
          {"build_type", build::type},
          {"flags", build::flags},
          {"mpi", mpi_version()},
          {"gpu_aware_mpi", device_is_host                        ? "not needed"
                            : mpi_is_trusted_with_device_memory() ? "yes"
                            : mpi_reaches_device_memory() ? "yes, but not used unasked: Kokkos allocates from a pool"
                                                          : "no"},
          {"hdf5", build::hdf5},
          {"gdal", build::gdal},
          {"netcdf", build::netcdf},
          {"udunits", build::udunits}};
}

}  // namespace freshet
