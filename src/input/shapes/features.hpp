// What a GIS file holds.
#pragma once

#include "freshet/base/shapes.hpp"

namespace freshet::detail {

enum class FeatureKind { point, line, area };

struct Feature {
  FeatureKind kind;
  std::string name;
  Points points;
  bool is_hole = false;
};

struct Features {
  std::vector<Feature> parts;  ///< a feature of several parts or rings is listed once for each
  std::string crs_wkt;
};

/// Without GDAL, it goes by the file's ending.
bool is_gis_file(const std::filesystem::path& file);
/// In the file's own coordinates. Throws InputError, which starts with `place`.
Features read_features(const ShapeFile& source, const std::string& place, bool may_be_reprojected);

}  // namespace freshet::detail
