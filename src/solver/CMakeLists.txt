freshet_module(solver TIMED USES freshet_grid PRIVATE freshet_kokkos)
