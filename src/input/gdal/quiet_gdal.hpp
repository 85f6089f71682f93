// What every use of GDAL needs.
#pragma once

#include <cpl_error.h>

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

}  // namespace freshet::detail
