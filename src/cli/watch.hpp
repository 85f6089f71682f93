// Looks at the input as the solver reads it, and at the budget in the end, for signs of a slip. All is collective.
#pragma once

#include <fmt/format.h>

#include "freshet/input/survey.hpp"
#include "freshet/solver/simulation.hpp"

namespace freshet::cli {

class Watch {
 public:
  Watch(const Case& flood, const World& world) : flood_(flood), world_(world), survey_(flood) {}

  /// The watch must outlive whatever takes this.
  [[nodiscard]] CaseData data() {
    return {[this](const World& world, const Box& window, const std::function<void(const Band&)>& use) {
              data_of(flood_).read_fields(world, window, [&](const Band& band) {
                survey_.add(band);
                use(band);
              });
            },
            [this](const Box& window) { return open_rain(flood_, window, gaps_); }};
  }

  [[nodiscard]] std::vector<std::string> warnings_at_start() {
    for (Range& range : survey_.ranges) range = {-world_.max(-range.least), world_.max(range.most)};
    return survey_.warnings();
  }

  [[nodiscard]] std::vector<std::string> warnings_at_end(const Budget& budget, bool is_finished) const {
    std::vector<std::string> warnings = RainGaps{-world_.max(-gaps_->first)}.warnings(flood_);
    for (std::size_t n = 0; is_finished && budget.supplied() > 0 && n < flood_.boundaries.size(); ++n) {
      const BoundaryType type = flood_.boundaries[n].type;
      const bool is_outlet = type == BoundaryType::open || type == BoundaryType::critical ||
                             type == BoundaryType::normal || type == BoundaryType::rating;
      if (!is_outlet || budget.flows[n].out > 0) continue;
      warnings.push_back(
          fmt::format("{}: no water reached this outlet. Is it where the ground is lowest, and is the run long enough?",
                      flood_.boundaries[n].place));
    }
    return warnings;
  }

 private:
  const Case& flood_;
  World world_;
  Survey survey_;
  std::shared_ptr<RainGaps> gaps_ = std::make_shared<RainGaps>();
};

}  // namespace freshet::cli
