// Checksums whose terms may be added up in any order, and so on any number of ranks.
#pragma once

#include <bit>
#include <cstdint>

namespace freshet {

/// One term: a value at its place. The mixing is SplitMix64's.
inline std::uint64_t checksum_of(std::uint64_t place, double value) {
  const auto mixed = [](std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  };
  return mixed(mixed(place + 1) ^ std::bit_cast<std::uint64_t>(value));
}

}  // namespace freshet
