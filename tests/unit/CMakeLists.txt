file(GLOB tests CONFIGURE_DEPENDS test_*.cpp)
add_library(freshet_test_main OBJECT main.cpp)
target_link_libraries(freshet_test_main PUBLIC Catch2::Catch2 freshet::freshet PRIVATE freshet_host_only)
target_compile_options(freshet_test_main PRIVATE -O0) # nothing in it is worth optimising
add_executable(freshet_tests ${tests})
freshet_group_by_folder(freshet_tests ${tests})
target_include_directories(freshet_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/solver)
target_link_libraries(freshet_tests PRIVATE freshet_test_main freshet_kokkos fmt::fmt freshet_warnings)
add_test(NAME unit COMMAND freshet_tests)
add_test(NAME verify COMMAND freshet verify)
set_tests_properties(unit verify PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# ci/fuzz builds the fuzzers. This target only puts them among the compile commands, where clang-tidy looks.
file(GLOB fuzzers ../fuzz/fuzz_*.cpp)
add_library(freshet_fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzzers})
target_link_libraries(freshet_fuzzers PRIVATE freshet_input fmt::fmt freshet_warnings)
