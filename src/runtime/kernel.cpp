#include "freshet/runtime/kernel.hpp"

namespace freshet {

Kernel::Kernel(Timers& timers, const std::string& module_name, const std::string& name, const KnobRequest& request,
               const Workload& workload, Cost cost_per_cell)
    : name_(name),
      timer_(&timers["freshet::" + module_name + "::" + name]),
      workload_(workload),
      knobs_(choose_knobs(request, workload)),
      cost_per_cell_(cost_per_cell),
      waits_(device_is_host || timers.mode() == TimerMode::kernels) {
  cover({{0, 0, workload.rows, workload.columns}});
}

void Kernel::retune(const KnobRequest& request) {
  knobs_ = choose_knobs(request, workload_);
  tiling_ = {areas_, knobs_.tile};
}

void Kernel::discount(double share) {
  timer_->tally.cost = timer_->tally.cost + cost_ * (-share * static_cast<double>(undiscounted_));
  undiscounted_ = 0;
}

void Kernel::cover_only(const Box& area) {
  areas_.assign(1, area);
  cover(std::move(areas_));
}

void Kernel::cover(std::vector<Box> areas) {
  areas_ = std::move(areas);
  tiling_ = {areas_, knobs_.tile};
  cost_ = {};
  for (const Box& area : areas_) cost_ = cost_ + cost_per_cell_ * static_cast<double>(area.cells());
}

}  // namespace freshet
