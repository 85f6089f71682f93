#include "freshet/output/results_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "durable.hpp"
#include "freshet/base/error.hpp"

namespace freshet {
namespace {

namespace fs = std::filesystem;

/// The checkpoint comes first, so that it never outlives its series.
constexpr std::array our_files{result::checkpoint,     result::summary,   result::timers,    result::fields,
                               result::damaged_fields, result::xdmf,      result::budget,    result::gauges,
                               result::lines,          result::trace,     result::particles, result::damaged_particles,
                               result::boundaries,     result::structures};

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(file, ignored));
}

[[noreturn]] void refuse_unwritable(const fs::path& folder, const std::string& reason) {
  throw InputError(folder.string(), "the results folder cannot be written: " + reason, "Choose another with --out.");
}

/// A list of gauges is often called gauges.csv too.
void require_no_input_in_the_way(const fs::path& folder) {
  for (const char* name : {result::gauges, result::lines, result::boundaries, result::structures}) {
    if (std::string header; std::getline(std::ifstream(folder / name), header) && !header.starts_with("time_s,")) {
      throw InputError((folder / name).string(), "this is not a result of Freshet, but one would replace it",
                       "Choose another folder with --out.");
    }
  }
}

}  // namespace

void check_results_folder(const fs::path& folder, EarlierResults earlier) {
  if (folder.empty()) throw InputError("--out", "the name is empty", "Name a folder.");
  fs::path existing = fs::absolute(folder);
  while (!is_there(existing)) existing = existing.parent_path();
  if (std::error_code ignored; !fs::is_directory(existing, ignored))
    refuse_unwritable(folder, existing.string() + " is not a folder");
  if (access(existing.c_str(), W_OK | X_OK) != 0) refuse_unwritable(folder, last_system_error());
  require_no_input_in_the_way(folder);

  const bool has_checkpoint = is_there(folder / result::checkpoint);
  if (earlier == EarlierResults::restart && !has_checkpoint) {
    throw InputError((folder / result::checkpoint).string(), "there is no checkpoint to restart from",
                     "Name the earlier run's folder with --out, or start afresh without --restart.");
  }
  for (const char* name : our_files) {
    if (earlier != EarlierResults::refuse || !is_there(folder / name)) continue;
    throw InputError(
        folder.string(), fmt::format("it already holds results ({})", name),
        fmt::format("Choose another folder with --out, or add --overwrite{}.", has_checkpoint ? " or --restart" : ""));
  }
}

void claim_results_folder(const fs::path& folder, EarlierResults earlier) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse_unwritable(folder, error.message());
  // Not every parallel file system has locks.
  if (flock(open(folder.c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(folder.string(), "another run is writing here",
                     "Wait for it, or choose another folder with --out.");
  }
  check_results_folder(folder, earlier);
  if (!std::ofstream(detail::temporary_for(folder / result::summary))) refuse_unwritable(folder, last_system_error());

  // A file of that name that is no link is the user's.
  if (fs::is_symlink(folder / result::fields_for_gis)) fs::remove(folder / result::fields_for_gis, error);
  for (const std::string_view name : our_files) {
    const bool is_continued = earlier == EarlierResults::restart && name != result::summary && name != result::timers;
    if (!is_continued) fs::remove(folder / name, error);
    if (!error) fs::remove(detail::temporary_for(folder / name), error);
    if (error) refuse_unwritable(folder, fmt::format("{}: {}", name, error.message()));
  }
}

}  // namespace freshet
