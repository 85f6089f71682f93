# A kernel is a name here, and a file in kernels/ or algebra/ that defines <name>_info().
set(suite_kernels stream flops monte_carlo nbody stencil tensor gemm batched cg swe halo allreduce)
list(TRANSFORM suite_kernels REPLACE "(.+)" "KernelInfo \\1_info();" OUTPUT_VARIABLE info_declarations)
list(TRANSFORM suite_kernels APPEND "_info()" OUTPUT_VARIABLE info_calls)
list(JOIN info_calls ", " info_calls)
configure_file(harness/catalogue.cpp.in generated/catalogue.cpp @ONLY)
freshet_module(suite TIMED WITHOUT "blas|kokkos_kernels" USES freshet_solver PRIVATE freshet_kokkos)
target_sources(freshet_suite PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated/catalogue.cpp)
set_source_files_properties(kernels/nbody.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast) # a Pack has no `fma`

# The libraries that the algebra kernels are compared with. No other module sees them.
target_compile_definitions(freshet_suite PRIVATE FRESHET_WITH_BLAS=$<BOOL:${FRESHET_WITH_BLAS}>
                                                 FRESHET_WITH_KOKKOS_KERNELS=$<BOOL:${FRESHET_WITH_KOKKOS_KERNELS}>)
if(FRESHET_WITH_BLAS)
  target_sources(freshet_suite PRIVATE algebra/blas.cpp)
  target_link_libraries(freshet_suite PRIVATE LAPACK::LAPACK)
endif()
if(FRESHET_WITH_KOKKOS_KERNELS)
  target_sources(freshet_suite PRIVATE algebra/kokkos_kernels.cpp)
  target_link_libraries(freshet_suite PRIVATE freshet_kokkos_kernels)
endif()

# Neither a Pack nor Kokkos Kernels can spell out `fma`. Our own results here are exact, so fusing changes no bit.
set_source_files_properties(algebra/batched.cpp algebra/gemm.cpp algebra/kokkos_kernels.cpp kernels/tensor.cpp
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
# The SpMV of Kokkos Kernels 3.4 copies a member that it has not set and never reads.
set_property(SOURCE algebra/kokkos_kernels.cpp APPEND
             PROPERTY COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
