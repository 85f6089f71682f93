// Estimates pi from points in a square. A point depends only on its number, so ranks and knobs change no bit.
#include <limits>

#include "harness/benchmark.hpp"
#include "support/pack.hpp"
#include "support/random.hpp"
#include "support/total.hpp"

namespace freshet::suite {
namespace monte_carlo {

constexpr std::int64_t side = 1 << coordinate_bits;
constexpr int samples_in_lane = device_is_host ? 4096 : 256;  // a CPU runs SIMD along them
constexpr int lanes_in_row = (1 << 16) / samples_in_lane;     // there may be more lanes than an int can count

/// Of a whole number below `side`.
template <class Number>
KOKKOS_FORCEINLINE_FUNCTION Number converted(std::uint64_t whole) {
  if constexpr (std::is_same_v<Number, double> && device_is_host && simd_bytes == 32) {
    // AVX2 cannot convert 64-bit integers, so this puts the bits under the exponent of 2^52.
    return bit_cast<double>(whole | bit_cast<std::uint64_t>(0x1p52)) - 0x1p52;
  } else {
    // As wide as the result, which spares a SIMD loop any shuffling.
    return static_cast<Number>(static_cast<std::make_signed_t<BitsOf<Number>>>(whole));
  }
}

template <class Number>
struct Sample {
  Number x, y;

  KOKKOS_FORCEINLINE_FUNCTION explicit Sample(std::uint64_t bits)
      : x(converted<Number>(bits >> (64 - coordinate_bits))), y(converted<Number>(bits & (side - 1))) {}
};

/// A CPU makes a batch of points and then tests them: in one loop, the chain of dependent steps is too long to overlap.
template <class Real>
KOKKOS_FUNCTION BitsOf<Real> hits_among(Index first, int count) {
  RandomSequence random(first);
  PerLane<std::uint64_t> bits{};
  BitsOf<Real> hits = 0;
  for (int left = count; left > 0; left -= Batch::widest) {
    const int in_batch = smaller(left, int{Batch::widest});
    for (int n = 0; n < in_batch; ++n) bits[n] = random.next();
    for (int n = 0; n < in_batch; ++n) {
      const auto [x, y] = Sample<Real>(bits[n]);
      const Real beyond = fma(x, x, fma(y, y, -Real(side * side)));
      hits += bit_cast<BitsOf<Real>>(beyond) >> (8 * sizeof(Real) - 1);  // its sign
    }
  }
  return hits;
}

/// The generator alone, which no way of testing the points can beat.
KOKKOS_INLINE_FUNCTION std::uint64_t odd_among(Index first, int count) {
  RandomSequence random(first);
  std::uint64_t odd = 0;
  for (int n = 0; n < count; ++n) odd += random.next() & 1;
  return odd;
}

template <class Real, bool tests_points>
struct CountHits {
  Slice samples;
  Total<std::int64_t> total;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    total.add(team, tile, [samples = samples](int row, int lane) FRESHET_INLINE {
      const Index before = (Index{row} * lanes_in_row + lane) * samples_in_lane;
      const auto count = static_cast<int>(clamped<Index>(samples.count - before, 0, samples_in_lane));
      return tests_points ? hits_among<Real>(samples.first + before, count) : odd_among(samples.first + before, count);
    });
  }
};

template <class Real>
class MonteCarlo : public Benchmark {
 public:
  using Benchmark::Benchmark;

  void run() override {
    tests_points_ ? kernel_.launch(CountHits<Real, true>{samples_, total_})
                  : kernel_.launch(CountHits<Real, false>{samples_, total_});
    hits_ = world().sum(total_.take());
  }

  /// Counts again in integers. Single precision may misplace only the points that are within rounding of the circle.
  Check check() override {
    constexpr auto doubt = static_cast<std::int64_t>(side * side * std::numeric_limits<Real>::epsilon());
    std::int64_t inside = 0;
    std::int64_t doubtful = 0;
    for (Index k = samples_.first; k < samples_.first + samples_.count; ++k) {
      const auto [x, y] = Sample<std::int64_t>(random_bits(k));
      const std::int64_t beyond = x * x + y * y - side * side;
      inside += (tests_points_ ? beyond < 0 : y % 2 == 1) ? 1 : 0;
      doubtful += tests_points_ && std::abs(beyond) < doubt ? 1 : 0;
    }
    Check check{.value = 4.0 * hits_ / problem().size, .tolerance = static_cast<double>(world().sum(doubtful))};
    check.compare(hits_, world().sum(inside));
    return check;
  }

  [[nodiscard]] Cost cost() const override { return Cost{0, tests_points_ ? 3.0 : 0} * problem().size; }

 private:
  bool tests_points_ = problem().variant == "pi";
  Slice samples_ = slice_of(problem().size, world());
  Total<std::int64_t> total_;
  std::int64_t hits_ = 0;
  int rows_ = static_cast<int>(divide_rounding_up(samples_.count, lanes_in_row* samples_in_lane));
  const Kernel& kernel_ = add_kernel("monte_carlo", {lanes_in_row, rows_}, default_tile(lanes_in_row, 1));
};

}  // namespace monte_carlo

KernelInfo monte_carlo_info() {
  return {.name = "monte_carlo",
          .purpose = "pi, from a counter-based generator",
          .size_means = "samples",
          .variants = {{"pi", {1 << 28}, 1 << 18}, {"generator", {1 << 28}, 1 << 18}},
          .largest_size = Index{1} << 43,
          .bytes_needed = [](const Problem& /*problem*/, int /*ranks*/) { return 0.0; },
          .create = create<monte_carlo::MonteCarlo>};
}

}  // namespace freshet::suite
