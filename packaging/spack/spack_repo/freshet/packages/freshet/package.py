"""For Spack 1.0 or later. Untested: it has never been given to Spack."""

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Freshet(CMakePackage):
    """A performance-portable shallow-water mini-app. It runs on whichever back end its Kokkos has."""

    license("BSD-3-Clause")

    # There is no address to download from: the environment in spack.yaml builds the checkout.
    version("develop")

    variant("gdal", default=True, description="Read GeoTIFF and other rasters")
    variant("netcdf", default=True, description="Read classic netCDF")
    variant("udunits", default=True, description="Understand any units and reference dates")
    variant("kokkos_kernels", default=True, description="Compare the suite's kernels with those of Kokkos Kernels")
    variant("blas", default=True, description="Compare the suite's kernels with a host BLAS and LAPACK")
    variant("study", default=True, description="Bring the Python packages that freshet-study needs")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("cli11", type="build")
    depends_on("catch2@2.13:", type="test")
    for library in ("fmt", "hdf5 +hl +mpi", "kokkos@3.4:", "mpi", "muparser", "nlohmann-json", "yaml-cpp"):
        depends_on(library)
    depends_on("kokkos +wrapper", when="^kokkos +cuda")
    depends_on("gdal", when="+gdal")
    depends_on("netcdf-c", when="+netcdf")
    depends_on("udunits", when="+udunits")
    depends_on("kokkos-kernels", when="+kokkos_kernels")
    depends_on("lapack", when="+blas")
    depends_on("python@3.10:", when="+study", type=("build", "run"))
    for module in ("h5py", "matplotlib", "numpy", "pandas", "pillow", "pyyaml", "rasterio", "scipy"):
        depends_on(f"py-{module}", when="+study", type="run")

    def cmake_args(self):
        arguments = [
            self.define_from_variant("FRESHET_WITH_GDAL", "gdal"),
            self.define_from_variant("FRESHET_WITH_NETCDF", "netcdf"),
            self.define_from_variant("FRESHET_WITH_UDUNITS", "udunits"),
            self.define_from_variant("FRESHET_WITH_KOKKOS_KERNELS", "kokkos_kernels"),
            self.define_from_variant("FRESHET_WITH_BLAS", "blas"),
            self.define("FRESHET_TESTS", self.run_tests),
        ]
        if self.spec.satisfies("+study"):
            arguments.append(self.define("FRESHET_PYTHON", self.spec["python"].command.path))
        if self.spec.satisfies("^kokkos +rocm"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return arguments
