#include "boundaries.hpp"

#include <algorithm>

#include "costs.hpp"

namespace freshet::detail {

/// Weights go as depth^(5/3), like uniform flow. Counting the water as no lower than critical flow would stand sends it
/// into the lowest part of a dry section.
template <class Real>
struct WeighInlets {
  Array<const Real> bed, h;
  Array<const Kokkos::pair<int, int>> inlet_faces;
  Array<const double> levels;
  Array<BoundaryFace> faces;
  Array<double> sums;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    team.for_each_item(tile, [&](int n) {
      const int inlet = inlet_faces(n).second;
      BoundaryFace& face = faces(inlet_faces(n).first);
      const double depth = larger(larger<double>(h(face.cell), levels(inlet) - bed(face.cell)), trace_depth<double>);
      // Whole numbers add up exactly, in any order.
      constexpr double units = 1 << 22;
      face.weight = std::floor(units * depth * depth * inverse_cbrt(depth));
      Kokkos::atomic_add(&sums(inlet), face.weight);
    });
  }
};

/// The rim, as the kernels want it.
template <class Real>
struct Boundaries<Real>::Lists {
  std::vector<int> inlets;
  std::vector<RimEntry> rim;
  std::vector<BoundaryFace> faces;
  std::vector<int> owners;
  std::vector<Kokkos::pair<int, int>> inlet_faces;
  std::vector<std::vector<double>> beds;  ///< along each boundary

  Lists(const Case& flood, const Subdomain& subdomain, const std::vector<RimCell>& cells, const Fields<Real>& fields)
      : beds(flood.boundaries.size()) {
    for (int n = 0; n < std::ssize(flood.boundaries); ++n) {
      if (flood.boundaries[n].type == BoundaryType::discharge) inlets.push_back(n);
    }
    const auto bed = on_host(fields.bed);
    const auto h = on_host(fields.now.h);
    for (const auto& [cell, beyond] : cells) {
      const Index k = subdomain.at(cell);
      RimEntry entry{static_cast<int>(cell.j - subdomain.box.first_row),
                     static_cast<int>(cell.i - subdomain.box.first_column),
                     {}};
      for (const int side : all_sides) {
        entry.faces[side] = beyond.at(side) < 0 ? beyond.at(side) : add_face({beyond.at(side), k, h(k), 0}, bed(k));
      }
      rim.push_back(entry);
    }
  }

  int add_face(const BoundaryFace& face, double bed) {
    const auto number = static_cast<int>(faces.size());
    faces.push_back(face);
    owners.push_back(face.boundary);
    beds[face.boundary].push_back(bed);
    if (const auto inlet = std::find(inlets.begin(), inlets.end(), face.boundary); inlet != inlets.end()) {
      inlet_faces.emplace_back(number, static_cast<int>(inlet - inlets.begin()));
    }
    return number;
  }
};

template <class Real>
Boundaries<Real>::Boundaries(const Case& flood, const Subdomain& subdomain, const std::vector<RimCell>& rim,
                             const Fields<Real>& fields, Timers& timers)
    : Boundaries(flood, subdomain.world, Lists(flood, subdomain, rim, fields), timers) {}

template <class Real>
Boundaries<Real>::Boundaries(const Case& flood, const World& world, const Lists& lists, Timers& timers)
    : flood_(flood),
      inlets_(lists.inlets),
      rim_(to_device("freshet::solver::rim", lists.rim)),
      faces_(to_device("freshet::solver::boundary_faces", lists.faces)),
      inlet_faces_(to_device("freshet::solver::inlet_faces", lists.inlet_faces)),
      inlet_levels_("freshet::solver::inlet_levels", inlets_.size()),
      settings_("freshet::solver::boundary_settings", flood.boundaries.size()),
      accounts_(world, lists.owners, flood.boundaries.size()),
      step_rim_(timers, "solver", "boundary", flood.tuning.request_for("boundary"), {rim_.extent_int(0), 1},
                Costs(flood).one_pass() + Costs(flood).own_faces()),
      weigh_(timers, "solver", "inlets", flood.tuning.request_for("inlets"), {inlet_faces_.extent_int(0), 1},
             Costs(flood).arrays(2) + Cost{sizeof(double), 29}) {
  for (std::size_t n = 0; n < flood.boundaries.size(); ++n) {
    sections_.emplace_back(world, lists.beds[n], flood.grid.cell_size);
    settings_.host(n) = {flood.boundaries[n].type, 0, 0};
    settings_vary_ = settings_vary_ || flood.boundaries[n].value;
  }
  settings_.send();
}

template <class Real>
void Boundaries<Real>::weigh_inlets(const Fields<Real>& fields, double time, const Array<double>& sums) {
  if (inlet_faces_.size() == 0) return;
  for (std::size_t n = 0; n < inlets_.size(); ++n) {
    const Section& section = sections_[inlets_[n]];
    inlet_levels_.host(n) =
        section.lowest_bed() + section.critical_depth(flood_.boundaries[inlets_[n]].value->linear_at(time));
  }
  inlet_levels_.send();
  weigh_.launch(WeighInlets<Real>{fields.bed, fields.now.h, inlet_faces_, inlet_levels_.device, faces_, sums});
}

template <class Real>
double Boundaries<Real>::fastest_wave(double from, double to) const {
  double fastest = 0;
  for (std::size_t n = 0; n < sections_.size(); ++n) {
    const Boundary& boundary = flood_.boundaries[n];
    if (!boundary.value || boundary.type == BoundaryType::normal) continue;
    const Section& section = sections_[n];
    const double value = boundary.value->max_over(from, to);
    if (boundary.type != BoundaryType::discharge) {
      fastest = std::max(
          fastest,
          celerity(std::max(boundary.type == BoundaryType::depth ? value : value - section.lowest_bed(), 0.0)));
    } else if (value > 0) {
      // No flow that carries this discharge has slower waves, so a wet inlet does not shorten the step.
      constexpr double least_speed_over_critical = 1.889;
      fastest = std::max(fastest, least_speed_over_critical * celerity(section.critical_depth(value)));
      const double jet = boundary.depth ? boundary.depth->linear_at(from) : 0;
      if (jet > 0) fastest = std::max(fastest, section.speed_of(value, jet) + celerity(jet));
    }
  }
  return fastest;
}

template <class Real>
void Boundaries<Real>::prepare(double from, double to, std::span<const double> weight_sums) {
  if (!settings_vary_) return;
  for (std::size_t n = 0; n < sections_.size(); ++n) {
    const Boundary& boundary = flood_.boundaries[n];
    if (boundary.value) settings_.host(n).value = boundary.value->mean_over(from, to);
    if (boundary.depth) settings_.host(n).jet_depth = boundary.depth->mean_over(from, to);
  }
  for (std::size_t n = 0; n < inlets_.size(); ++n)
    settings_.host(inlets_[n]).value /= weight_sums[n] * flood_.grid.cell_size;
  settings_.send();
}

template <class Real>
void Boundaries<Real>::advance(const Stage<Real>& stage) {
  with_scheme<Real>(flood_.scheme, [&](auto scheme) {
    step_rim_.launch(StepRim<decltype(scheme)>{stage, rim_, faces_, settings_.device, accounts_.on_device(),
                                               static_cast<Real>(flood_.grid.cell_size)});
  });
}

template class Boundaries<float>;
template class Boundaries<double>;

}  // namespace freshet::detail
