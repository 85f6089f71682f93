// GeoTIFF and every other raster format, through GDAL.
#include <cpl_conv.h>
#include <fmt/format.h>
#include <gdal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "freshet/base/error.hpp"
#include "quiet_gdal.hpp"
#include "raster/raster_formats.hpp"

namespace freshet {
namespace {

using detail::QuietGdal;

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};

/// Room in GDAL's cache for as long as a raster is open. Its default is a share of the node's memory, on every rank.
class CacheRoom {
 public:
  explicit CacheRoom(GIntBig bytes) : bytes_(bytes) { grow(bytes); }
  ~CacheRoom() { grow(-bytes_); }
  CacheRoom(const CacheRoom&) = delete;
  CacheRoom& operator=(const CacheRoom&) = delete;

 private:
  static void grow(GIntBig bytes) {
    static GIntBig total = GIntBig{64} << 20;  // also for the sources of a mosaic, whose blocks we cannot see
    total += bytes;
    if (CPLGetConfigOption("GDAL_CACHEMAX", nullptr) == nullptr) GDALSetCacheMax64(total);
  }

  GIntBig bytes_;
};

class GdalRaster final : public detail::RasterFile {
 public:
  explicit GdalRaster(const std::filesystem::path& file) : file_(file.string()) {
    const QuietGdal quiet;
    name_for_gdal = detail::shell_word(file);
    detail::register_drivers();
    dataset_.reset(GDALOpenEx(file_.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr));
    if (!dataset_) {
      throw InputError(file_, fmt::format("it cannot be opened as a raster ({})", CPLGetLastErrorMsg()),
                       "Give a whole GeoTIFF or ESRI ASCII grid.");
    }
    choose_band();
    read_geometry();
    read_declarations();
    read_blocks();
  }

  void read(const Box& window, std::span<double> values) override {
    read_band(band_, window, values);
    const double marker = no_data_marker();
    const double scale = GDALGetRasterScale(band_, nullptr);
    const double offset = GDALGetRasterOffset(band_, nullptr);
    std::vector<double> mask(mask_ != nullptr ? values.size() : 0);
    if (mask_ != nullptr) read_band(mask_, window, mask);
    for (std::size_t n = 0; n < values.size(); ++n) {
      const double stored = is_signed_byte_ && values[n] > 127 ? values[n] - 256 : values[n];
      const bool is_missing = detail::is_no_data(stored, marker) || (!mask.empty() && mask[n] == 0);
      values[n] = is_missing ? std::numeric_limits<double>::quiet_NaN() : stored * scale + offset;
    }
  }

 private:
  void read_band(GDALRasterBandH band, const Box& window, std::span<double> values) const {
    const QuietGdal quiet;
    const auto columns = static_cast<int>(window.columns);
    const auto rows = static_cast<int>(window.rows);
    const auto first_line = static_cast<int>(north_up_ ? grid_.rows - window.end_row() : window.first_row);
    const GSpacing line_bytes = window.columns * GSpacing{sizeof(double)};
    double* const first_stored = north_up_ ? values.last(window.columns).data() : values.data();
    if (GDALRasterIOEx(band, GF_Read, static_cast<int>(window.first_column), first_line, columns, rows, first_stored,
                       columns, rows, GDT_Float64, 0, north_up_ ? -line_bytes : line_bytes, nullptr) != CE_None) {
      throw InputError(file_, fmt::format("its values cannot be read ({})", CPLGetLastErrorMsg()),
                       "It is truncated or damaged: copy it again.");
    }
  }

  void choose_band() {
    const int bands = GDALGetRasterCount(dataset_.get());
    if (bands == 0)
      throw InputError(file_, "it holds several rasters", "List them with gdalinfo, and save one with gdal_translate.");
    band_ = GDALGetRasterBand(dataset_.get(), 1);
    if (bands == 2 && GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset_.get(), 2)) == GCI_AlphaBand) {
      mask_ = GDALGetRasterBand(dataset_.get(), 2);
    } else if (bands > 1) {
      throw InputError(file_, fmt::format("it has {} bands", bands),
                       fmt::format("Pick one: gdal_translate -b 1 {} band.tif", name_for_gdal));
    } else if ((GDALGetMaskFlags(band_) & (GMF_ALL_VALID | GMF_NODATA)) == 0) {
      mask_ = GDALGetMaskBand(band_);
    }
    if (GDALDataTypeIsComplex(GDALGetRasterDataType(band_)) != 0)
      throw InputError(file_, "its values are complex numbers", "Give a raster of real ones.");
  }

  void read_declarations() {
    const auto item = [&](const char* key, const char* domain = nullptr) -> std::string {
      const char* text = GDALGetMetadataItem(band_, key, domain);
      return text != nullptr ? text : "";
    };
    declared_.units = GDALGetRasterUnitType(band_);
    if (declared_.units.empty()) declared_.units = item("units");  // as gdal_translate leaves it, from netCDF
    const char* positive = GDALGetMetadataItem(dataset_.get(), "positive", nullptr);
    declared_.counts_down = (positive != nullptr ? positive : item("positive")) == "down";
    declared_.holds_classes = GDALGetRasterCategoryNames(band_) != nullptr;
    is_signed_byte_ = item("PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE";
  }

  void read_geometry() {
    std::array<double, 6> transform{};
    if (GDALGetGeoTransform(dataset_.get(), transform.data()) != CE_None) {
      if (GDALGetGCPCount(dataset_.get()) > 0) {
        throw InputError(file_, "it is placed only by control points",
                         "Lay it on a grid: " + detail::gdalwarp_command("-r bilinear", *this, "placed.tif"));
      }
      throw InputError(
          file_, "it does not say where it lies or how large its cells are",
          fmt::format("Place it: gdal_translate -a_ullr WEST NORTH EAST SOUTH {} placed.tif", name_for_gdal));
    }
    const auto [x, width, row_rotation, y, column_rotation, height] = transform;
    shape_ = {std::hypot(height, row_rotation), row_rotation != 0 || column_rotation != 0 || width < 0};
    north_up_ = height < 0;
    grid_.columns = GDALGetRasterXSize(dataset_.get());
    grid_.rows = GDALGetRasterYSize(dataset_.get());
    grid_.cell_size = std::hypot(width, column_rotation);
    grid_.origin = {x, std::min(y, y + height * static_cast<double>(grid_.rows))};
    grid_.crs_wkt = GDALGetProjectionRef(dataset_.get());
  }

  /// Windows are a few rows high, so a row of blocks has to stay in the cache until they have passed through it.
  void read_blocks() {
    int columns = 1;
    int rows = 1;
    GDALGetBlockSize(band_, &columns, &rows);
    block_ = {north_up_ ? grid_.rows - rows : 0, 0, rows, columns};
    room_.emplace(round_up(grid_.columns, columns) * rows * GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band_)));
  }

  /// In the file's own precision.
  [[nodiscard]] double no_data_marker() const {
    int has_marker = 0;
    const double marker = GDALGetRasterNoDataValue(band_, &has_marker);
    if (has_marker == 0) return std::numeric_limits<double>::quiet_NaN();
    return GDALGetRasterDataType(band_) == GDT_Float32
               ? GDALAdjustValueToDataType(GDT_Float32, marker, nullptr, nullptr)
               : marker;
  }

  std::string file_;
  std::optional<CacheRoom> room_;
  std::unique_ptr<void, CloseDataset> dataset_;
  GDALRasterBandH band_ = nullptr;
  GDALRasterBandH mask_ = nullptr;
  bool is_signed_byte_ = false;
  bool north_up_ = true;
};

}  // namespace

std::unique_ptr<detail::RasterFile> detail::open_with_gdal(const std::filesystem::path& file) {
  return std::make_unique<GdalRaster>(file);
}

std::string gdal_version() { return GDALVersionInfo("RELEASE_NAME"); }

}  // namespace freshet
