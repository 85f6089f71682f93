#include "cores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

namespace freshet::detail {
namespace {

std::vector<int> allowed_cores() {
  std::vector<int> cores;
#ifdef _OPENMP
  // With OMP_PROC_BIND set, this thread is already pinned to one place, and only OpenMP remembers the rest.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t known = cores.size();
    cores.resize(known + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data() + known);
  }
#endif
#ifdef __linux__
  if (cpu_set_t mask{}; cores.empty() && sched_getaffinity(0, sizeof mask, &mask) == 0) {
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &mask)) cores.push_back(core);
    }
  }
#endif
  if (cores.empty()) {
    cores.resize(std::max(1U, std::thread::hardware_concurrency()));
    std::iota(cores.begin(), cores.end(), 0);
  }
  std::sort(cores.begin(), cores.end());
  cores.erase(std::unique(cores.begin(), cores.end()), cores.end());
  return cores;
}

}  // namespace

Cores::Cores(const World& node) : mine_(allowed_cores()) {
  std::vector<std::int64_t> ranks_on_core(static_cast<std::size_t>(node.max(mine_.back())) + 1);
  for (const int core : mine_) ranks_on_core[core] = 1;
  node.sum(ranks_on_core);
  for (const int core : mine_) share_ += 1 / static_cast<double>(ranks_on_core[core]);
  share_ += 1e-9;  // thirds must add up to whole cores
  for (const std::int64_t ranks : ranks_on_core) used_on_node_ += ranks > 0 ? 1 : 0;
}

std::string Cores::describe() const {
  std::string text;
  for (std::size_t first = 0, last = 0; first < mine_.size(); first = ++last) {
    while (last + 1 < mine_.size() && mine_[last + 1] == mine_[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", mine_[first]);
    if (last > first) text += fmt::format("-{}", mine_[last]);
  }
  return text;
}

std::optional<double> cpu_quota() {
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) return quota / period;
  return std::nullopt;
}

}  // namespace freshet::detail
