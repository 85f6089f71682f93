include(flags.cmake)

# With FRESHET_UNITY, the sources of each folder are compiled as one, which parses the libraries' headers once.
function(freshet_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FRESHET_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} OUTPUT_VARIABLE path)
    string(REGEX MATCH "^[a-z_]+/" folder ${path})
    string(MAKE_C_IDENTIFIER "${target}_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A module sees the headers of the modules that it USES, and no others: each has an include folder to itself, which holds a
# link to its part of include/. Kokkos is always PRIVATE, so that the host-only modules stay out of the device compiler.
# Its sources are all those in its folder whose names do not match WITHOUT. TIMED ones are never grouped, as the
# size of a unit changes what the compiler inlines.
function(freshet_module name)
  cmake_parse_arguments(PARSE_ARGV 1 MODULE "TIMED" "WITHOUT" "USES;PRIVATE")
  set(view ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${view}/freshet)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/freshet/${name} ${view}/freshet/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/(${MODULE_WITHOUT})[.]cpp$")
  if(NOT sources)
    add_library(freshet_${name} INTERFACE)
    target_include_directories(freshet_${name} INTERFACE $<BUILD_INTERFACE:${view}>)
    target_link_libraries(freshet_${name} INTERFACE ${MODULE_USES})
    return()
  endif()
  add_library(freshet_${name} STATIC ${sources})
  if(NOT MODULE_TIMED)
    freshet_group_by_folder(freshet_${name} ${sources})
  endif()
  target_include_directories(freshet_${name} PUBLIC $<BUILD_INTERFACE:${view}> PRIVATE .)
  target_link_libraries(freshet_${name} PUBLIC ${MODULE_USES} PRIVATE ${MODULE_PRIVATE} fmt::fmt
                                        $<BUILD_INTERFACE:freshet_warnings>)
  if(NOT freshet_kokkos IN_LIST MODULE_PRIVATE)
    target_link_libraries(freshet_${name} PRIVATE $<BUILD_INTERFACE:freshet_host_only>)
  endif()
endfunction()

foreach(name IN ITEMS base input numerics runtime grid solver output suite)
  add_subdirectory(${name})
  install(TARGETS freshet_${name} EXPORT freshet)
endforeach()

add_library(freshet_library INTERFACE)
add_library(freshet::freshet ALIAS freshet_library)
target_link_libraries(freshet_library INTERFACE freshet_output freshet_suite $<INSTALL_INTERFACE:freshet_hdf5>)
target_include_directories(freshet_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(freshet_library PROPERTIES EXPORT_NAME freshet)
set_target_properties(freshet_kokkos PROPERTIES EXPORT_NAME kokkos)
install(TARGETS freshet_library freshet_kokkos freshet_flags EXPORT freshet
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

add_subdirectory(cli)
install(TARGETS freshet)
add_subdirectory(study)
