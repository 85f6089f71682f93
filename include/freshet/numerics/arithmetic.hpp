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

namespace detail {

/// Never written. It is no floating-point number, so that no store in a loop can be thought to change it.
inline short unseen_zero = 0;

/// If GCC knows one operand of a maximum, it builds that from a comparison and a mask, and then computes what follows
/// for both outcomes. With the constant hidden, it uses the processor's own instruction.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T unseen(T value) {
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
  if (std::is_floating_point_v<T> && __builtin_constant_p(value)) return value - static_cast<T>(unseen_zero);
#endif
  return value;
}

}  // namespace detail

/// Gives `b` if either is NaN, as the processors' own instructions do.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T smaller(T a, T b) {
  a = detail::unseen(a);
  b = detail::unseen(b);
  return a < b ? a : b;
}

/// Gives `b` if either is NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T larger(T a, T b) {
  a = detail::unseen(a);
  b = detail::unseen(b);
  return a > b ? a : b;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T clamped(T value, T least, T most) {
  return smaller(larger(value, least), most);
}

/// nvcc takes the usual order for a maximum that drops NaN, which in double it builds from seven instructions, not
/// three.
template <class Real>
#ifdef KOKKOS_ENABLE_CUDA
inline constexpr bool bound_comes_first = sizeof(Real) == 8;
#else
inline constexpr bool bound_comes_first = false;
#endif

/// For a constant bound, where it does not matter what becomes of a NaN or of the sign of a zero.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real at_least(Real value, Real bound) {
  return bound_comes_first<Real> ? larger(bound, value) : larger(value, bound);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real at_most(Real value, Real bound) {
  return bound_comes_first<Real> ? smaller(bound, value) : smaller(value, bound);
}

/// Rounded to 21 bits, so that it fits into a GPU's instruction. Any other double takes two more to load.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION constexpr Real roughly(double value) {
  const double spread = value * (0x1p32 + 1);
  return static_cast<Real>(spread - (spread - value));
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
