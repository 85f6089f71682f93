// What the readers of the raster formats share.
#pragma once

#include <optional>

#include "freshet/input/case_parts.hpp"
#include "freshet/input/raster.hpp"

namespace freshet::detail {

/// What a Grid cannot say about a cell. Its width is the grid's `cell_size`.
struct CellShape {
  double height = 0;
  bool is_rotated = false;  ///< or mirrored
  bool is_in_degrees = false;
};

/// A raster as its file describes it, which may not be fit for use.
class RasterFile : public Raster {
 public:
  [[nodiscard]] const Grid& grid() const final { return grid_; }
  [[nodiscard]] Box block() const final { return block_; }
  [[nodiscard]] CellShape shape() const { return shape_; }
  [[nodiscard]] DeclaredValues declared() const final { return declared_; }
  /// Once its cells are known to be fit. The results, which are in metres, take the CRS without its heights.
  void take_heights_from_crs();
  /// Whether its map is in feet or the like, and nothing says that its heights are not.
  [[nodiscard]] bool heights_follow_crs() const;

  std::string name_for_gdal;  ///< fit for a shell; empty if GDAL cannot read it as we do
  std::vector<std::string> warnings;

 protected:
  DeclaredValues declared_;
  Grid grid_;
  CellShape shape_;
  Box block_ = Raster::block();
};

std::unique_ptr<RasterFile> open_unchecked(const std::filesystem::path& file, const std::string& variable);
/// `open_raster`, with all that the file says.
std::unique_ptr<RasterFile> open_checked(const std::filesystem::path& file, bool declared_in_metres,
                                         const std::string& variable);

bool looks_like_ascii_grid(const std::filesystem::path& file);
std::unique_ptr<RasterFile> open_ascii_grid(const std::filesystem::path& file);
/// `variable` may be empty if the file has only one that could be a field.
std::unique_ptr<RasterFile> open_cf_variable(const std::filesystem::path& file, const std::string& variable,
                                             std::optional<Index> frame = std::nullopt);
bool has_cf_coordinates(const std::filesystem::path& path);
std::unique_ptr<RasterFile> open_with_gdal(const std::filesystem::path& file);

/// A cell's value depends on nothing but the two grids and the pixels that it draws on, so it is the same in any
/// window. Pixels without data are left out, and a cell that has no other has no data either.
std::shared_ptr<Raster> resampled(std::shared_ptr<Raster> source, const Grid& grid, Resampling method);

/// What turns the values into those of a field. Throws InputError if they cannot be.
double factor_to_field(const DeclaredValues& declared, const FieldSource& source, const FieldUse& use);

/// Cures, fit to be pasted into a shell.
std::string shell_word(const std::filesystem::path& file);
std::string gdalwarp_command(const std::string& options, const RasterFile& raster, const char* result);

/// A marker near the largest float is written with few digits in headers, so it is compared as a float.
bool is_no_data(double value, double marker);

}  // namespace freshet::detail
