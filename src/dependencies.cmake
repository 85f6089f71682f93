# Finds what the library links, and says what to do about anything that is missing. Nothing is downloaded.
# The installed package includes this file too, so each includer defines `freshet_give_up(message)` in its own way.

macro(freshet_require package cure)
  find_package(${package} QUIET ${ARGN})
  if(NOT ${package}_FOUND)
    freshet_give_up("${package} was not found. ${cure}")
  endif()
endmacro()

# For a library whose CMake files not every distribution ships. Gives the target freshet_<name>.
macro(freshet_require_plain name header library cure)
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library})
  find_library(${prefix}_LIBRARY ${library})
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    freshet_give_up("${header} or its library was not found. ${cure}")
  endif()
  add_library(freshet_${name} INTERFACE IMPORTED)
  target_include_directories(freshet_${name} INTERFACE ${${prefix}_INCLUDE_DIR})
  target_link_libraries(freshet_${name} INTERFACE ${${prefix}_LIBRARY})
endmacro()

# Kokkos_ROOT comes first, then the preset's build/kokkos, and last Debian's serial Kokkos inside Trilinos.
freshet_require(Kokkos "Set Kokkos_ROOT to its installation (3.4 or later), or run ci/quickstart on Debian."
                PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/Kokkos)
set_property(TARGET Kokkos::kokkos APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${Kokkos_INCLUDE_DIRS}) # in Trilinos

if(FRESHET_WITH_KOKKOS_KERNELS)
  # It must have been built on this Kokkos, so the ones that belong to the preset's and to Debian's are no fall-back.
  freshet_require(
    KokkosKernels
    "Set KokkosKernels_ROOT to one built on this Kokkos (ci/build-kokkos makes both on Debian), or configure with \
-DFRESHET_WITH_KOKKOS_KERNELS=OFF."
    HINTS ${Kokkos_DIR}/../KokkosKernels NO_CMAKE_PATH NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  add_library(freshet_kokkos_kernels INTERFACE IMPORTED)
  if(TARGET Kokkos::kokkoskernels)
    target_link_libraries(freshet_kokkos_kernels INTERFACE Kokkos::kokkoskernels)
  else() # inside Trilinos
    target_link_libraries(freshet_kokkos_kernels INTERFACE ${KokkosKernels_LIBRARIES})
  endif()
endif()

if(FRESHET_WITH_BLAS)
  # Of Debian's builds of OpenBLAS, this one shares Kokkos's threads. The default one starts a pool as it is loaded.
  list(APPEND CMAKE_LIBRARY_PATH /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp)
  freshet_require(LAPACK "Install it (Debian: libopenblas-openmp-dev), or configure with -DFRESHET_WITH_BLAS=OFF.")
endif()

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's removed C++ bindings")
freshet_require(MPI "Install it (Debian: libopenmpi-dev), or load its module." COMPONENTS CXX)
# Cray's MPI reaches an MI250X through a library that only its own compiler wrapper links. Its module names it here.
if(HIP IN_LIST Kokkos_DEVICES AND DEFINED ENV{PE_MPICH_GTL_LIBS_amd_gfx90a})
  separate_arguments(gpu_transport UNIX_COMMAND "$ENV{PE_MPICH_GTL_DIR_amd_gfx90a} $ENV{PE_MPICH_GTL_LIBS_amd_gfx90a}")
  # Nothing of ours calls it, so the linker would drop it. Whatever finds MPI again resets the target of MPI.
  set_property(TARGET Kokkos::kokkos APPEND PROPERTY INTERFACE_LINK_LIBRARIES -Wl,--no-as-needed ${gpu_transport})
endif()

find_package(Threads REQUIRED)

set(HDF5_PREFER_PARALLEL ON)
freshet_require(HDF5 "Install parallel HDF5 (Debian: libhdf5-openmpi-dev), or set HDF5_ROOT." COMPONENTS C HL)
if(NOT HDF5_IS_PARALLEL AND NOT HDF5_PROVIDES_PARALLEL) # the second is HDF5 2's word
  freshet_give_up("The HDF5 in ${HDF5_INCLUDE_DIRS} is serial. Set HDF5_ROOT to one built with MPI.")
endif()
add_library(freshet_hdf5 INTERFACE IMPORTED)
target_include_directories(freshet_hdf5 INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(freshet_hdf5 INTERFACE ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} MPI::MPI_CXX)

freshet_require(fmt "Install it (Debian: libfmt-dev), or set fmt_ROOT.")
freshet_require(nlohmann_json "Install it (Debian: nlohmann-json3-dev), or set nlohmann_json_ROOT.")
freshet_require(yaml-cpp "Install it (Debian: libyaml-cpp-dev), or set yaml-cpp_ROOT.")
if(NOT TARGET yaml-cpp::yaml-cpp) # before 0.8
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()

freshet_require_plain(muparser muParser.h muparser "Install it (Debian: libmuparser-dev), or add it to CMAKE_PREFIX_PATH.")

if(FRESHET_WITH_GDAL)
  freshet_require(GDAL "Install it (Debian: libgdal-dev), or configure with -DFRESHET_WITH_GDAL=OFF.")
endif()

if(FRESHET_WITH_NETCDF)
  freshet_require_plain(netcdf netcdf.h netcdf "Install it (Debian: libnetcdf-dev), or set FRESHET_WITH_NETCDF=OFF.")
endif()
if(FRESHET_WITH_UDUNITS)
  freshet_require_plain(udunits udunits2.h udunits2 "Install it (Debian: libudunits2-dev), or set FRESHET_WITH_UDUNITS=OFF.")
endif()
