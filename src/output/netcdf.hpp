// What makes an HDF5 file a netCDF-4 file with CF metadata, for those that grow by frames.
#pragma once

#include <vector>

#include "freshet/input/case.hpp"
#include "freshet/input/hdf5.hpp"

namespace freshet::detail {

struct FinishedFrames {
  std::vector<double> times;  ///< up to the first frame that is not
  bool is_torn = false;       ///< a write was broken off, so it is not safe to write on
};

/// Gives the file its global attributes and its CRS, and returns its empty axis of time.
hdf5::Handle begin_netcdf(hid_t file, int format_version, const Case& flood);
/// Of doubles. An empty one can grow.
hdf5::Handle define_axis(hid_t file, const char* name, Index length);
/// `axis` is X or Y.
void mark_as_map_coordinate(hid_t dataset, const std::string& axis);
void attach(hid_t dataset, const std::vector<hid_t>& axes, const Grid& grid);

/// Those of the frames up to the first that is unfinished. Throws hdf5::Failure for another version of the format.
std::vector<double> finished_times(hid_t file, int format_version);

}  // namespace freshet::detail
