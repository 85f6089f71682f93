// What every use of GDAL needs.
#pragma once

#include <cpl_error.h>
#include <gdal.h>

#include <string>

class OGRSpatialReference;

namespace freshet::detail {

/// Keeps GDAL from printing on every rank; its last message goes into our own error.
struct QuietGdal {
  QuietGdal() {
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLErrorReset();
  }
  ~QuietGdal() { CPLPopErrorHandler(); }
  QuietGdal(const QuietGdal&) = delete;
  QuietGdal& operator=(const QuietGdal&) = delete;
};

inline void register_drivers() {
  if (GDALGetDriverCount() == 0) GDALAllRegister();
}

/// As well-known text.
std::string text_of(const OGRSpatialReference& crs);

}  // namespace freshet::detail
