// Points, lines and polygons, through GDAL.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "limits.hpp"
#include "quiet_gdal.hpp"
#include "shapes/features.hpp"

namespace freshet::detail {
namespace {

OGRLayer& chosen_layer(GDALDataset& dataset, const std::string& wish, const std::string& place) {
  std::vector<std::string> names;
  for (OGRLayer* layer : dataset.GetLayers()) {
    if (layer->GetGeomType() != wkbNone) names.emplace_back(layer->GetName());
  }
  if (wish.empty() && names.size() != 1) {
    throw InputError(place, fmt::format("it has {} layers of shapes ({})", names.size(), fmt::join(names, ", ")),
                     "Name one: {file: FILE, layer: NAME}.");
  }
  OGRLayer* layer = dataset.GetLayerByName((wish.empty() ? names.front() : wish).c_str());
  if (layer == nullptr) throw InputError(place, "there is no layer " + in_quotes(wish), suggest(wish, names));
  return *layer;
}

std::string name_of_feature(const OGRFeature& feature) {
  for (const char* field : {"name", "id"}) {
    const int index = feature.GetFieldIndex(field);
    if (index >= 0 && feature.IsFieldSetAndNotNull(index)) return feature.GetFieldAsString(index);
  }
  return fmt::to_string(feature.GetFID());
}

Points points_along(const OGRSimpleCurve& curve) {
  Points points;
  for (const OGRPoint& point : curve) points.push_back({point.getX(), point.getY()});
  return points;
}

void add_parts(const OGRGeometry& shape, const std::string& name, std::vector<Feature>& parts) {
  if (shape.IsEmpty() != 0) return;
  const OGRwkbGeometryType type = wkbFlatten(shape.getGeometryType());
  if (type == wkbPoint) {
    parts.push_back({FeatureKind::point, name, {{shape.toPoint()->getX(), shape.toPoint()->getY()}}});
  } else if (type == wkbLineString) {
    parts.push_back({FeatureKind::line, name, points_along(*shape.toLineString())});
  } else if (OGR_GT_IsSubClassOf(type, wkbPolygon) != 0) {
    for (const OGRLinearRing* ring : *shape.toPolygon())
      parts.push_back({FeatureKind::area, name, points_along(*ring), ring != shape.toPolygon()->getExteriorRing()});
  } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
    for (const OGRGeometry* part : *shape.toGeometryCollection()) add_parts(*part, name, parts);
  } else {
    for (const OGRPolygon* part : *shape.toPolyhedralSurface()) add_parts(*part, name, parts);
  }
}

}  // namespace

bool is_gis_file(const std::filesystem::path& file) {
  const QuietGdal quiet;
  register_drivers();
  GDALDriverH driver = GDALIdentifyDriverEx(file.c_str(), GDAL_OF_VECTOR, nullptr, nullptr);
  return driver != nullptr && std::string_view(GDALGetDriverShortName(driver)) != "CSV";
}

Features read_features(const ShapeFile& source, const std::string& place, bool may_be_reprojected) {
  const QuietGdal quiet;
  register_drivers();
  const auto refuse_unreadable = [&] {
    throw InputError(place, fmt::format("GDAL cannot read it ({})", CPLGetLastErrorMsg()),
                     "Copy it again, with the files that belong beside it.");
  };
  const GDALDatasetUniquePtr dataset(GDALDataset::Open(source.path.c_str(), GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR));
  if (!dataset) refuse_unreadable();
  OGRLayer& layer = chosen_layer(*dataset, source.layer, place);
  if (!source.where.empty() && layer.SetAttributeFilter(source.where.c_str()) != OGRERR_NONE) {
    throw InputError(place, fmt::format("{} is no condition ({})", in_quotes(source.where), CPLGetLastErrorMsg()),
                     "Write it as in SQL: kind = 'levee'.");
  }
  Features found;
  const OGRSpatialReference* crs = layer.GetSpatialRef();
  // A GeoPackage gives such names to no CRS at all.
  if (crs != nullptr && crs->IsLocal() == 0 && !std::string_view(crs->GetName()).starts_with("Undefined"))
    found.crs_wkt = text_of(*crs);
  // A straight edge bends in another CRS, so it gets a point about every kilometre.
  const bool is_in_degrees = crs != nullptr && crs->IsGeographic() != 0;
  std::size_t points = 0, counted = 0;
  CPLErrorReset();
  for (const auto& feature : layer) {
    if (feature->GetGeometryRef() == nullptr) continue;
    const std::unique_ptr<OGRGeometry> shape(feature->GetGeometryRef()->getLinearGeometry());
    OGREnvelope extent;
    shape->getEnvelope(&extent);
    const double span = std::max(extent.MaxX - extent.MinX, extent.MaxY - extent.MinY);
    if (may_be_reprojected) shape->segmentize(std::max(is_in_degrees ? 0.01 : 1000, span / 256));
    add_parts(*shape, name_of_feature(*feature), found.parts);
    for (; counted < found.parts.size(); ++counted) points += found.parts[counted].points.size();
    if (points > limits::shape_points) {
      throw InputError(place, fmt::format("it has more than the limit of {} points", limits::shape_points),
                       "Cut it to the domain with ogr2ogr -spat, or simplify it.");
    }
  }
  if (CPLGetLastErrorType() >= CE_Failure) refuse_unreadable();
  return found;
}

}  // namespace freshet::detail
