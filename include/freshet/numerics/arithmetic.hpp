// The arithmetic that the step is built from.
//
// Everything in `numerics` is free of branches and of library calls, so that a loop around it vectorises. It uses only
// operations that IEEE 754 rounds exactly, and fuses them only where `fma` says so, so every chip gives the same bits.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace freshet {

using std::fabs;
using std::fma;
using std::sqrt;

/// Gives `b` if either is NaN, as the processors' own instructions do.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T smaller(T a, T b) {
  return a < b ? a : b;
}

/// Gives `b` if either is NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T larger(T a, T b) {
  return a > b ? a : b;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T clamped(T value, T least, T most) {
  return smaller(larger(value, least), most);
}

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;

template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

namespace detail {

/// x^(-1/3) to within 4 %. The bits of a float, read as an integer, are nearly its logarithm, so we multiply them by
/// -1/3. Vector units cannot divide integers, so that is done in the mantissa of a float.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real guess_inverse_cbrt(Real x) {
  using Bits = BitsOf<Real>;
  constexpr int mantissa_bits = std::numeric_limits<Real>::digits - 1;
  constexpr int shift = 8 * sizeof(Real) - mantissa_bits;
  constexpr auto carrier = static_cast<double>(Bits{1} << mantissa_bits);  // its last place is worth 1
  constexpr double bias = std::numeric_limits<Real>::max_exponent - 1.05;  // less 0.05, which centres the error
  constexpr auto offset = static_cast<Real>((carrier + bias * (Bits{1} << (mantissa_bits - shift))) * 4 / 3);

  const Real logarithm = bit_cast<Real>(bit_cast<Bits>(x) >> shift | bit_cast<Bits>(static_cast<Real>(carrier)));
  return bit_cast<Real>(bit_cast<Bits>(fma(logarithm, Real(-1.0 / 3), offset)) << shift);
}

/// With e = 1 - x r^3, the exact root is r (1 - e)^(-1/3). Four terms of its series quadruple the correct digits.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real refine_inverse_cbrt(Real x, Real r) {
  const Real e = fma(-x * r, r * r, Real(1));
  return fma(r * e, fma(fma(e, Real(14.0 / 81), Real(2.0 / 9)), e, Real(1.0 / 3)), r);
}

}  // namespace detail

/// x^(-1/3) for a normal, positive x, to within two units in the last place.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real inverse_cbrt(Real x) {
  return detail::refine_inverse_cbrt(x, detail::refine_inverse_cbrt(x, detail::guess_inverse_cbrt(x)));
}

/// exp(-x) for x >= 0, to within 1e-8 in double, as the 32nd power of a Taylor series.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real exp_of_minus(Real x) {
  const Real y = smaller(x, Real(32)) * Real(-1.0 / 32);
  const Real tail = fma(fma(fma(y, Real(1.0 / 720), Real(1.0 / 120)), y, Real(1.0 / 24)), y, Real(1.0 / 6));
  const Real root = fma(fma(fma(tail, y, Real(0.5)), y, Real(1)), y, Real(1));
  const Real fourth = (root * root) * (root * root);
  const Real sixteenth = (fourth * fourth) * (fourth * fourth);
  return sixteenth * sixteenth;
}

}  // namespace freshet
