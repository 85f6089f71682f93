// Stands in for classic_file.cpp in a build without the netCDF library.
#include <fmt/format.h>

#include "file.hpp"
#include "freshet/base/error.hpp"
#include "raster/raster_formats.hpp"

namespace freshet::detail::cf {

std::unique_ptr<File> open_classic(const std::filesystem::path& path) {
  throw InputError(
      path.string(), "it is classic netCDF, and this build reads only netCDF-4",
      fmt::format("Build with -DFRESHET_WITH_NETCDF=ON, or convert it: nccopy -k nc4 {} new.nc", shell_word(path)));
}

}  // namespace freshet::detail::cf
