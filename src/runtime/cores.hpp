// Which cores a rank may use, and how many of them are its share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "freshet/runtime/world.hpp"

namespace freshet::detail {

class Cores {
 public:
  /// Collective over the ranks of one node.
  explicit Cores(const World& node);

  /// Each core counts as a fraction, split among the ranks that may run on it.
  [[nodiscard]] double share() const { return share_; }
  /// Those that any rank of this node may use.
  [[nodiscard]] int used_on_node() const { return used_on_node_; }
  [[nodiscard]] std::string describe() const;

 private:
  std::vector<int> mine_;
  double share_ = 0;
  int used_on_node_ = 0;
};

/// The limit that a container sets, in cores.
std::optional<double> cpu_quota();

}  // namespace freshet::detail
