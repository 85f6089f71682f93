#include "freshet/numerics/flux_boundary.hpp"
#include "testing.hpp"

using namespace freshet;

namespace {

Water<double> flowing(double h, double outward_speed) { return water_of<double>({h, h * outward_speed, 0}); }

}  // namespace

TEST_CASE("a free fall from still water passes Ritter's discharge") {
  CHECK(flux_critical(flowing(2, 0)).mass == about(8.0 / 27 * 2 * std::sqrt(g * 2)));
  CHECK(flux_critical(flowing(1, 7)).mass == about(7));
  CHECK(flux_critical(flowing(0, 0)).mass == 0);
}

TEST_CASE("an open side lets nothing in") {
  CHECK(flux_open(flowing(1, 0.5)).mass == about(0.5));
  CHECK(flux_open(flowing(1, -0.5)).mass == 0);
}

TEST_CASE("an open side lets out uniform flow down an even slope, and a lake over level ground") {
  constexpr double n = 0.03;
  const auto least = [](Water<double> water, double outwards, double along) {
    return least_outflow(water, Resistance::manning, g * n * n, outwards, along);
  };
  const double speed = std::sqrt(0.005) / n;  // Manning's, at a depth of 1 m
  CHECK(least(flowing(1, 0), 0.005, 0) == about(speed));
  CHECK(least(water_of<double>({1, 0.6 * speed, 0.8 * speed}), 0.6 * 0.005, 0) == about(0.6 * speed));
  CHECK(least(flowing(1, 0), 0, 0) == about(8.0 / 27 * std::sqrt(g)));
  CHECK(least(flowing(1, 0), -0.005, 0) == about(8.0 / 27 * std::sqrt(g)));
  CHECK(least(water_of<double>({1, 0, speed}), 0, 0.005) == 0);
}

TEST_CASE("a stair bears only the pressure of passing water, but reflects what it traps") {
  CHECK(flux_stair(flowing(1, 2), 0.01).momentum_left == about(g / 2));
  CHECK(flux_stair(flowing(1, 2), 3.0).momentum_left == flux_wall(flowing(1, 2)).momentum_left);
  CHECK(flux_stair(flowing(1, 2), 0.01).mass == 0);
}

TEST_CASE("subcritical flow that already carries the discharge is left as it is") {
  for (const double u : {-2.9, -1.0, -0.001, 0.0, 1.0, 2.0}) {
    const Water<double> inside = flowing(1, u);
    const FaceFlux<double> flux = u > 0 ? flux_outflow(inside, u) : flux_inflow(inside, -u, 0.0);
    CHECK(flux.mass == about(u));
    CHECK(flux.momentum_left == Approx(u * u + g / 2).epsilon(1e-9));
  }
}

TEST_CASE("inflow enters a dry cell at critical depth, or as the jet that is given") {
  const double critical = std::cbrt(2 * 2 / g);
  CHECK(flux_inflow(flowing(0, 0), 2.0, 0.0).momentum_left == about(1.5 * g * critical * critical));
  CHECK(flux_inflow(flowing(0, 0), 2.0, 0.25).momentum_left == about(2 * 2 / 0.25 + g / 2 * 0.25 * 0.25));
  CHECK(flux_inflow(flowing(5, -0.4), 2.0, 0.25).momentum_left == about(2 * 2 / 5.0 + g / 2 * 5 * 5));
}

TEST_CASE("a simple wave passes a wave boundary unchanged, in either direction") {
  const double speed = 2 * (std::sqrt(g * 1.2) - std::sqrt(g));
  CHECK(flux_wave(flowing(1.2, speed), 1.0, 1.0).mass == about(1.2 * speed));
  CHECK(flux_wave(flowing(1.2, -speed), 1.2, 1.0).mass == about(-1.2 * speed));
}

TEST_CASE("a depth boundary fills, holds or drains") {
  CHECK(flux_depth(flowing(1, 0), 1.5).mass < 0);
  CHECK(flux_depth(flowing(1, 0), 1.0).mass == about(0));
  CHECK(flux_depth(flowing(1, 0), -3.0).mass == flux_critical(flowing(1, 0)).mass);
}
