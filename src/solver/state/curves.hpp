// Keeps copies of series on the device: one for all that share their rows.
#pragma once

#include <map>
#include <optional>

#include "freshet/numerics/curve.hpp"
#include "freshet/runtime/array.hpp"

namespace freshet::detail {

class Curves {
 public:
  /// The curve lasts as long as this does.
  Curve add(const std::optional<Series>& series) {
    if (!series) return {};
    const auto [copy, is_new] = copies_.try_emplace(series->rows.data());
    if (is_new) copy->second = {*series, to_device("freshet::solver::series", series->rows.items())};
    const View1D<Series::Row>& rows = copy->second.rows;
    return {rows.data(), rows.extent_int(0)};
  }

 private:
  struct Copy {
    Series original;  // keeps its address taken
    View1D<Series::Row> rows;
  };
  std::map<const Series::Row*, Copy> copies_;
};

}  // namespace freshet::detail
