// The folder that a run writes to, and the files in it that are ours. Both functions throw InputError.
#pragma once

#include <filesystem>

namespace freshet {

namespace result {
inline constexpr const char* fields = "fields.h5";
/// A link to it. GDAL goes by the name, and places only a netCDF file on the map.
inline constexpr const char* fields_for_gis = "fields.nc";
inline constexpr const char* damaged_fields = "fields.damaged.h5";
inline constexpr const char* particles = "particles.h5";
inline constexpr const char* damaged_particles = "particles.damaged.h5";
inline constexpr const char* xdmf = "fields.xdmf";
inline constexpr const char* budget = "budget.csv";
inline constexpr const char* gauges = "gauges.csv";
inline constexpr const char* lines = "lines.csv";
inline constexpr const char* boundaries = "boundaries.csv";
inline constexpr const char* structures = "structures.csv";
inline constexpr const char* timers = "timers.csv";
inline constexpr const char* trace = "trace.csv";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* checkpoint = "checkpoint.h5";
}  // namespace result

enum class EarlierResults { refuse, overwrite, restart };

/// Changes nothing, so it can come before the input has been read.
void check_results_folder(const std::filesystem::path& folder, EarlierResults earlier);

/// Makes the folder, holds it against other runs for as long as this process lives, and clears what is to be replaced.
void claim_results_folder(const std::filesystem::path& folder, EarlierResults earlier);

}  // namespace freshet
