#include "culvert.hpp"

#include "freshet/numerics/roots.hpp"

namespace freshet::detail {
namespace {

/// The constants of FHWA's HDS-5 for inlet control, in its first form.
struct Inlet {
  double k;
  bool is_squared;
  double c, y;
};
constexpr Inlet pipe_in_headwall{0.0098, true, 0.0398, 0.67}, box_with_wingwalls{0.026, false, 0.0347, 0.81};

/// The barrel, filled to some depth.
struct Filling {
  double depth, area, perimeter, top_width;
};

/// A circle is cut into layers, as libm's angles differ from chip to chip.
std::vector<Filling> fillings_of(const Structure& culvert, double height) {
  constexpr int rows = 64, layers_in_row = 64;
  const auto width_at = [&](double depth) { return culvert.width.value_or(2 * sqrt(depth * (height - depth))); };
  const double layer = height / (rows * layers_in_row);
  Filling so_far{0, 0, width_at(0), width_at(0)};
  std::vector<Filling> fillings;
  for (int n = 1; n <= rows * layers_in_row; ++n) {
    const double width = width_at(n * layer), flare = (width - so_far.top_width) / 2;
    so_far = {n * layer, so_far.area + layer * (width - flare),
              so_far.perimeter + 2 * sqrt(layer * layer + flare * flare), width};
    if (n % layers_in_row == 0) fillings.push_back(so_far);
  }
  fillings.back().perimeter += so_far.top_width;  // the roof of a box
  return fillings;
}

}  // namespace

Culvert::Culvert(const Structure& culvert, std::array<double, 2> inverts, Curves& curves)
    : invert{{inverts[0], inverts[1]}},
      height(culvert.diameter.value_or(culvert.height.value_or(0))),
      has_flap(culvert.has_flap) {
  const Inlet inlet = culvert.diameter ? pipe_in_headwall : box_with_wingwalls;
  const std::vector<Filling> fillings = fillings_of(culvert, height);
  const Point span{culvert.ends[1].x - culvert.ends[0].x, culvert.ends[1].y - culvert.ends[0].y};
  const double length = culvert.length.value_or(sqrt(span.x * span.x + span.y * span.y));

  // HDS-5 counts discharge in this unit. The inlet is free up to 3.5 of it, and drowned from 4.
  const double unit = fillings.back().area * sqrt(height) / 1.811;
  centre = inlet.y * height;
  orifice = unit / sqrt(inlet.c * height);
  drowning_head = centre + 16 * inlet.c * height;

  std::vector<Series::Row> inflows{{0, 0}}, criticals{{0, 0}}, openings{{0, 0}};
  for (const auto [depth, area, perimeter, top_width] : fillings) {
    const double per_radius = perimeter / area;
    const double friction =
        2 * gravity<double> * culvert.manning * culvert.manning * length * per_radius * inverse_cbrt(1 / per_radius);
    openings.push_back({depth, area / sqrt(culvert.entry_loss + culvert.exit_loss + friction)});

    const double mean_depth = area / larger(top_width, 1e-9), critical = area * celerity(mean_depth) / unit;
    if (critical > 3.5) continue;
    const double head = depth + mean_depth / 2 + height * inlet.k * critical * (inlet.is_squared ? critical : 1);
    inflows.push_back({head, critical * unit});
    criticals.push_back({head, depth});
  }
  inflows.push_back({drowning_head, 4 * unit});
  criticals.push_back({2 * drowning_head, height});
  free_inlet = curves.add(Series{inflows});
  critical_depth = curves.add(Series{criticals});
  opening = curves.add(Series{openings});
}

}  // namespace freshet::detail
