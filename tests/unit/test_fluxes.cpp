#ifdef __NVCC__
#pragma nv_diag_suppress 20013, 20015  // Host lambdas go to device functions here, but only on the host.
#endif

#include <array>

#include "freshet/numerics/scheme.hpp"
#include "testing.hpp"

using namespace freshet;

namespace {

using Hllc1 = FaceScheme<double, Flux::hllc, 1>;
using Hllc2 = FaceScheme<double, Flux::hllc, 2>;
using Roe1 = FaceScheme<double, Flux::roe, 1>;
using Roe2 = FaceScheme<double, Flux::roe, 2>;

/// Five cells in a row. Face 0 is to the left of the middle one, and face 1 to its right.
struct Row {
  std::array<Water<double>, 5> water{};
  std::array<double, 5> bed{};

  template <class Scheme>
  [[nodiscard]] FaceFlux<double> flux(int face, double grid_speed) const {
    return Scheme::between_cells([&](int n) { return water.at(1 + face + n); },
                                 [&](int n) { return bed.at(1 + face + n); }, grid_speed);
  }

  [[nodiscard]] double fastest_wave() const {
    double fastest = 1e-3;
    for (const Water<double>& cell : water) fastest = std::max(fastest, std::abs(cell.normal) + cell.celerity);
    return fastest;
  }
};

Row rough_row(Dice& dice) {
  Row row;
  const double relief = std::pow(10, dice.between(-3, 1));
  for (int n = 0; n < 5; ++n) {
    const double h = dice.depth();
    row.water.at(n) = water_of<double>({h, h * dice.between(-5, 5), h * dice.between(-5, 5)});
    row.bed.at(n) = dice.between(0, relief);
  }
  return row;
}

double minmod(double a, double b) { return a * b <= 0 ? 0 : std::abs(a) < std::abs(b) ? a : b; }

}  // namespace

TEMPLATE_TEST_CASE("uniform flow has the physical flux", "", Hllc1, Hllc2, Roe1, Roe2) {
  for (const double u : {-9.0, -1.0, 0.0, 2.0, 12.0}) {
    Row row;
    row.water.fill(water_of<double>({2, 2 * u, 6}));
    const FaceFlux<double> flux = row.flux<TestType>(0, row.fastest_wave());
    CHECK(flux.mass == about(2 * u));
    CHECK(flux.momentum_left == about(2 * u * u + g * 2));
    CHECK(flux.momentum_right == flux.momentum_left);
    CHECK(flux.tangential == about(6 * u));
  }
}

TEMPLATE_TEST_CASE("still water stays still among any islands", "", Hllc1, Hllc2, Roe1, Roe2) {
  Dice dice;
  for (int trial = 0; trial < 5000; ++trial) {
    Row row;
    for (int n = 0; n < 5; ++n) {
      row.bed.at(n) = dice.between(-2, 1);
      row.water.at(n) = water_of<double>({std::max(-row.bed.at(n), 0.0), 0, 0});
    }
    const FaceFlux<double> west = row.flux<TestType>(0, 5);
    const FaceFlux<double> east = row.flux<TestType>(1, 5);
    REQUIRE(east.mass == about(0));
    if (row.water[2].h > 0) REQUIRE(east.momentum_left == about(west.momentum_right, 20));
  }
}

TEMPLATE_TEST_CASE("a mirrored flow has the mirrored flux", "", Hllc1, Hllc2, Roe1, Roe2) {
  Dice dice;
  for (int trial = 0; trial < 5000; ++trial) {
    const Row row = rough_row(dice);
    Row image;
    for (int n = 0; n < 5; ++n) {
      image.water.at(n) = mirrored(row.water.at(4 - n));
      image.bed.at(n) = row.bed.at(4 - n);
    }
    const FaceFlux<double> flux = row.flux<TestType>(0, row.fastest_wave());
    const FaceFlux<double> back = mirrored(image.flux<TestType>(1, row.fastest_wave()));
    REQUIRE(back.mass == about(flux.mass, 100));
    REQUIRE(back.momentum_left == about(flux.momentum_left, 1000));
    REQUIRE(back.tangential == about(flux.tangential, 1000));
  }
}

TEMPLATE_TEST_CASE("two faces take no more than half a cell at CFL 0.5", "", Hllc1, Hllc2, Roe1, Roe2) {
  Dice dice;
  for (int trial = 0; trial < 20'000; ++trial) {
    const Row row = rough_row(dice);
    const double speed = row.fastest_wave();
    const double outflow = row.flux<TestType>(1, speed).mass - row.flux<TestType>(0, speed).mass;
    // The margin is the rounding of fluxes as large as the neighbours'.
    REQUIRE(outflow * 0.5 / speed <= row.water[2].h / 2 + 1e-14);
  }
}

TEST_CASE("the reconstructed depths are those of the published surface reconstruction, with the lower cell's slope") {
  Dice dice;
  for (int trial = 0; trial < 5000; ++trial) {
    const Row row = rough_row(dice);
    const auto& z = row.bed;
    const double level_left = z[1] + row.water[1].h;
    const double level_right = z[2] + row.water[2].h;
    const double jump = z[2] - z[1] - minmod(z[2] - z[1], z[2] > z[1] ? z[1] - z[0] : z[3] - z[2]);
    const double surface_left = level_left + std::max(0.0, std::min(z[2] - z[1] - jump, level_right - level_left));
    const double surface_right = level_right + std::max(0.0, std::min(z[1] - z[2] + jump, level_left - level_right));
    const double sill = std::max(surface_left - row.water[1].h, surface_right - row.water[2].h);

    const Reconstruction<double> face = reconstruct(row.water[1], row.water[2], bed_rise(z[0], z[1], z[2], z[3]));
    REQUIRE(face.left.h == about(std::max(surface_left - sill, 0.0), 100));
    REQUIRE(face.right.h == about(std::max(surface_right - sill, 0.0), 100));
  }
}

TEST_CASE("a film on a slope feels all of it, and a pond below it is pushed only as much as the film") {
  const auto still = [](double h) { return water_of<double>({h, 0, 0}); };
  const BedRise<double> slope = bed_rise(0.0, 10.0, 20.0, 30.0);
  CHECK(reconstruct(still(0.01), still(0.01), slope).push_left == about(g * 0.01 * 10));
  CHECK(reconstruct(still(2), still(0.01), slope).push_left == about(g / 2 * (4 - 1e-4) + g * 0.01 * (10 - 1.99)));
  const BedRise<double> foot = bed_rise(10.0, 10.0, 20.0, 30.0);
  CHECK(reconstruct(still(2), still(0.01), foot).push_left == about(g / 2 * 4));
}

TEST_CASE("a hollow reflects the water that it traps, but a single bank does not") {
  const Water<double> pond = water_of<double>({1, 0.1, 0});
  const Water<double> dry = water_of<double>({0, 0, 0});
  CHECK(reconstruct(pond, dry, bed_rise(2.0, 0.0, 2.0, 2.0)).push_left == about(g / 2 + 0.1 * std::sqrt(g)));
  CHECK(reconstruct(pond, dry, bed_rise(0.0, 0.0, 2.0, 2.0)).push_left == about(g / 2));
}

TEST_CASE("water that is drawn onto a crest carries the invariant of critical flow under its head") {
  constexpr double head = 0.6;
  const double critical = std::sqrt(g * 2 * head / 3);
  const double q = 2 * head / 3 * critical;
  const Water<double> face =
      reconstruct(water_of<double>({5 + head, q, 0}), water_of<double>({2 * head / 3, q, 0}), {5, 0}).left;
  CHECK(face.normal + 2 * face.celerity == Approx(3 * critical).epsilon(1e-6));  // a constant has 21 bits
}

TEMPLATE_TEST_CASE("the scheme for gentle ground has the same bits unless the ground is rough", "", Hllc1, Hllc2, Roe1,
                   Roe2) {
  Dice dice;
  int gentle_faces = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    Row row = rough_row(dice);
    const double flattening = std::pow(10, dice.between(-6, 0));
    for (double& bed : row.bed) bed *= flattening;
    const auto water = [&](int n) { return row.water.at(1 + n); };
    const auto bed = [&](int n) { return row.bed.at(1 + n); };
    if constexpr (TestType::order == 1) {
      if (TestType::roughness(water, bed) > 0) continue;
    } else {
      // The row repeats to the north and the south.
      const auto roughness_of = [&](int n) {
        return roughness_of_cell([&](int /*j*/, int i) { return water(n + i); },
                                 [&](int /*j*/, int i) { return bed(n + i); });
      };
      const double of_face =
          TestType::roughness(TestType::profile_now(0, water, bed), TestType::profile_now(1, water, bed), bed);
      if (std::max({roughness_of(0), roughness_of(1), of_face}) > 0) continue;
    }
    ++gentle_faces;
    const FaceFlux<double> whole = row.flux<TestType>(0, 20);
    const FaceFlux<double> gentle = row.flux<typename TestType::OnGentleGround>(0, 20);
    REQUIRE(std::array{gentle.mass, gentle.momentum_left, gentle.momentum_right, gentle.tangential} ==
            std::array{whole.mass, whole.momentum_left, whole.momentum_right, whole.tangential});
  }
  CHECK(gentle_faces > 2000);
}

TEST_CASE("the half step follows the equations on a plane of water") {
  // Half-slopes over cells of 2 m are gradients. dt is 0.1 s.
  const Change<double> x{0.01, 0.03, 0.2, -0.1}, y{-0.02, 0.05, 0.3, 0.4};
  const double h = 2, u = 1, v = -0.5, half = 0.05;
  const Profiles<double> ahead = half_step<double>({h, 0, u, v}, x, y, 0.05, {{0, 0, 0}, Resistance::none, 0});
  CHECK(ahead.x.centre.h == about(h - half * (u * 0.01 + h * 0.2 + v * -0.02 + h * 0.3)));
  CHECK(ahead.x.centre.normal == about(u - half * (u * 0.2 + v * 0.4 + g * 0.03)));
  CHECK(ahead.y.centre.normal == about(v - half * (u * -0.1 + v * 0.3 + g * 0.05)));
  CHECK(ahead.x.held == h);
}

TEST_CASE("the half step leaves a film at Manning's speed, however long it is") {
  const double dt = GENERATE(0.01, 100.0);
  const double h = 0.002, slope = 0.3, n = 0.05, dx = 30;
  const double u = std::pow(h, 2.0 / 3) * std::sqrt(slope) / n;
  const Profiles<double> ahead = half_step<double>({h, 0, u, 0}, {0, -slope * dx / 2, 0, 0}, {0, 0, 0, 0}, dt / dx,
                                                   {{0, 0, 0}, Resistance::manning, g * n * n * dt});
  CHECK(ahead.x.centre.normal == about(u));
}

TEST_CASE("Roe's flux holds a standing jump exactly, but opens a standing rarefaction") {
  constexpr double q = 5;
  constexpr double h_fast = 0.5;
  const double h_slow = h_fast / 2 * (std::sqrt(1 + 8 * q * q / (g * h_fast * h_fast * h_fast)) - 1);
  const Water<double> fast = water_of<double>({h_fast, q, 0});
  const Water<double> slow = water_of<double>({h_slow, q, 0});
  CHECK(flux_roe(fast, slow, {0, 0}).mass == about(q));
  CHECK(flux_roe(slow, fast, {0, 0}).mass > 1.1 * q);
}
