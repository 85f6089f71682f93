// The results that are tables against time. Every method is collective; the root writes.
#pragma once

#include <filesystem>

#include "checkpoint_writer.hpp"
#include "schedule.hpp"

namespace freshet::detail {

class SeriesFiles {
 public:
  /// Starts the files that are missing, and cuts the others back to `resumed_at`.
  SeriesFiles(const std::filesystem::path& folder, const Case& flood, const World& world, const Schedule& schedule,
              double resumed_at);

  void add_rows(const Results& results, double time) const;
  /// Returns their sizes, on the root.
  Written flush() const;

  Written found;  ///< before they were cut: the bytes of whole rows up to `resumed_at`, on the root

 private:
  struct File {
    std::filesystem::path path;
    bool has_dates;  ///< on the root. Those that release 0.1 began have none.
  };

  const Case& flood_;
  World world_;
  std::map<std::string, File> files_;  // by name
};

}  // namespace freshet::detail
