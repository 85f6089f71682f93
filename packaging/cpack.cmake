# The Debian package and the source archive. ci/package makes both.
set(CPACK_PACKAGE_NAME freshet)
set(CPACK_PACKAGE_CONTACT "The Freshet developers")
set(CPACK_PACKAGE_DESCRIPTION "Freshet is a flood solver in C++ and Kokkos, for one machine or for mpirun.
This package needs a processor with AVX2 and FMA (x86-64-v3).")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/postinst ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # adds the shared libraries
# Open MPI starts even a lone rank through a helper in openmpi-bin. Only this OpenBLAS shares Kokkos's threads.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin libopenblas0-openmp python3 python3-h5py python3-matplotlib
       python3-numpy python3-pandas python3-pil python3-rasterio python3-scipy python3-yaml)
# For building against the library.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS cmake g++ libfmt-dev libgdal-dev libhdf5-openmpi-dev libmuparser-dev
       libnetcdf-dev libopenblas-openmp-dev libudunits2-dev libyaml-cpp-dev make nlohmann-json3-dev)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME freshet-${PROJECT_VERSION})
string(REGEX REPLACE "[][+*?^$.()|\\]" "\\\\\\0" checkout "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${checkout}/(build|results|\\.git|\\.[a-z]+_cache|CMakeUserPresets\\.json)(/|$)"
                              "/(__pycache__|\\.spack-env|spack\\.lock)(/|$)")
include(CPack)
