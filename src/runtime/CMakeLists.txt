freshet_module(runtime USES freshet_numerics MPI::MPI_CXX PRIVATE freshet_kokkos ${CMAKE_DL_LIBS})

set(build_header ${CMAKE_CURRENT_BINARY_DIR}/generated/freshet_build.hpp)
set(FRESHET_COMMIT "@FRESHET_COMMIT@") # left for record_build.cmake
set(gdal off)
if(FRESHET_WITH_GDAL)
  set(gdal ${GDAL_VERSION})
endif()
foreach(library IN ITEMS netcdf udunits)
  string(TOUPPER FRESHET_WITH_${library} option)
  set(${library} off)
  if(${option})
    set(${library} on)
  endif()
endforeach()
configure_file(freshet_build.hpp.in ${build_header}.in @ONLY)
add_custom_target(
  freshet_record_build
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=${build_header} -P
          ${CMAKE_CURRENT_SOURCE_DIR}/record_build.cmake
  BYPRODUCTS ${build_header}
  VERBATIM)
add_dependencies(freshet_runtime freshet_record_build)
target_include_directories(freshet_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
