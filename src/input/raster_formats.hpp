// What the readers of the raster formats share.
#pragma once

#include "freshet/input/raster.hpp"

namespace freshet::detail {

bool looks_like_ascii_grid(const std::filesystem::path& file);
std::unique_ptr<Raster> open_ascii_grid(const std::filesystem::path& file);
std::unique_ptr<Raster> open_with_gdal(const std::filesystem::path& file);

/// The side of a square cell. Throws if the cell is oblong.
double square_cell_size(const std::filesystem::path& file, double width, double height);

/// A marker near the largest float is written with few digits in headers, so it is compared as a float.
bool is_no_data(double value, double marker);

}  // namespace freshet::detail
