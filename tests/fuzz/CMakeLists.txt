# A project of its own, which ci/fuzz builds with Clang: the host-only readers, without optional libraries, under libFuzzer.
cmake_minimum_required(VERSION 3.21)
project(FreshetFuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS OMPI_SKIP_MPICXX)
add_link_options(-fsanitize=fuzzer,${sanitizers})

set(HDF5_PREFER_PARALLEL ON)
foreach(package IN ITEMS fmt nlohmann_json yaml-cpp HDF5 MPI)
  find_package(${package} QUIET REQUIRED)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/base/*.cpp ${root}/src/input/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(gdal_raster|gdal_crs|classic_file|udunits).cpp$")
add_library(readers STATIC ${sources})
target_include_directories(readers PUBLIC ${root}/include PRIVATE ${root}/src/input)
target_link_libraries(readers PUBLIC fmt::fmt nlohmann_json::nlohmann_json yaml-cpp muparser HDF5::HDF5 MPI::MPI_C)

file(GLOB harnesses CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(harness IN LISTS harnesses)
  cmake_path(GET harness STEM name)
  add_executable(${name} ${harness})
  target_link_libraries(${name} PRIVATE readers)
endforeach()
