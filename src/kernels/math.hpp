#pragma once

// Elementary functions without branches. Each keeps NaN, and reaches its limits at ±∞.
// Polynomials are Chebyshev fits, highest power first.

#include "kernels/simd.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

template <class T>
struct Format;

template <>
struct Format<float> {
  using Bits = std::uint32_t __attribute__((vector_size(sizeof(Vec<float>))));
  static constexpr int mantissa_bits = 23;
  static constexpr int exponent_bias = 127;
  /// eˣ is 0 or ∞ beyond ±this.
  static constexpr float exp_limit = 110;
  /// ln 2 in two parts; the first has few enough bits that multiples of it are exact.
  static constexpr float ln2_high = 0.693359375F;
  static constexpr float ln2_low = -2.12194440e-4F;
  /// (eʳ − 1 − r) / r² for |r| ≤ ln 2 / 2
  static constexpr float expm1[] = {0.00139269266F, 0.00836377387F, 0.0416665501F, 0.166665734F,
                                    0.5F};
  static constexpr int log_terms = 5;
  /// Φ(−u)·exp(u²/2) / t in powers of 2t − 1, where t = 4 / (4 + u) and u is in [0, 40]
  static constexpr float normal_tail[] = {
      4.02213785e-05F, 3.18925108e-05F, -0.000392715219F, -0.000868289992F, 0.00187921089F,
      0.0150984333F,   0.0466314023F,   0.0967844536F,    0.151974119F,     0.18882128F};
};

template <>
struct Format<double> {
  using Bits = std::uint64_t __attribute__((vector_size(sizeof(Vec<double>))));
  static constexpr int mantissa_bits = 52;
  static constexpr int exponent_bias = 1023;
  static constexpr double exp_limit = 750;
  static constexpr double ln2_high = 6.93147180369123816490e-01;
  static constexpr double ln2_low = 1.90821492927058770002e-10;
  static constexpr double expm1[] = {2.0915442297780116e-09,
                                     2.5106274733573296e-08,
                                     2.75572718102198e-07,
                                     2.7557252833516911e-06,
                                     2.4801587327007187e-05,
                                     0.00019841269876864356,
                                     0.0013888888888883327,
                                     0.0083333333333255443,
                                     0.041666666666666671,
                                     0.16666666666666671,
                                     0.5};
  static constexpr int log_terms = 11;
  static constexpr double normal_tail[] = {
      -2.5335971182309153e-10, 1.1243312814896398e-11,  3.5000750886524682e-09,
      -3.7386522595987052e-09, -1.9084120631202681e-08, 3.8693340377998647e-08,
      6.5871935101966473e-08,  -2.550469912445591e-07,  -1.5623317646079929e-07,
      1.4797667073944099e-06,  1.7872491269277163e-07,  -8.7860575858079401e-06,
      -4.7695841065731118e-07, 5.7773706717727624e-05,  3.3336061994356413e-05,
      -0.0004077046106913381,  -0.00086992309040386027, 0.0018850472414102834,
      0.015099143722666691,    0.046630464489923244,    0.096784350185554882,
      0.15197416049297294,     0.18882128260393788};
};

template <class T>
SIMDNN_INLINE Vec<T> constant(double value) {
  return Vec<T>(static_cast<T>(value));
}
template <class T>
SIMDNN_INLINE auto to_bits(Vec<T> x) {
  return __builtin_bit_cast(typename Format<T>::Bits, x.data);
}
template <class T>
SIMDNN_INLINE Vec<T> from_bits(typename Format<T>::Bits bits) {
  return __builtin_bit_cast(decltype(Vec<T>::data), bits);
}

template <class T, std::size_t Terms>
SIMDNN_INLINE Vec<T> polynomial(Vec<T> x, const T (&coefficients)[Terms]) {
  Vec<T> sum(coefficients[0]);
  SIMDNN_UNROLL
  for (std::size_t i = 1; i < Terms; ++i) {
    sum = multiply_add(sum, x, Vec<T>(coefficients[i]));
  }
  return sum;
}

/// Adding this rounds to a whole number, and leaves that number's exponent field in the low bits.
template <class T>
SIMDNN_INLINE Vec<T> rounder() {
  return constant<T>((3LL << (Format<T>::mantissa_bits - 1)) + Format<T>::exponent_bias);
}
template <class T>
SIMDNN_INLINE Vec<T> round_product(Vec<T> x, double factor) {
  return multiply_add(x, constant<T>(factor), rounder<T>()) - rounder<T>();
}
/// 2ⁿ for a whole n whose result is normal.
template <class T>
SIMDNN_INLINE Vec<T> power_of_two(Vec<T> n) {
  return from_bits<T>(to_bits(n + rounder<T>()) << Format<T>::mantissa_bits);
}
/// x·2ⁿ, with gradual underflow and overflow to ∞.
template <class T>
SIMDNN_INLINE Vec<T> times_power_of_two(Vec<T> x, Vec<T> n) {
#ifdef SIMDNN_HAS_LDEXP
  return native_ldexp(x.data, n.data);
#else
  const Vec<T> half = round_product(n, 0.5);
  return x * power_of_two(half) * power_of_two(n - half);
#endif
}

/// eˣ = 2^exponent · (1 + fraction)
template <class T>
struct SplitExp {
  Vec<T> exponent, fraction;
};

template <class T>
SIMDNN_INLINE SplitExp<T> split_exp(Vec<T> x) {
  constexpr double log2_e = 1.4426950408889634; // NOLINT(modernize-use-std-numbers)
  const Vec<T> n = round_product(x, log2_e);
  Vec<T> r = multiply_add(n, Vec<T>(-Format<T>::ln2_high), x);
  r = multiply_add(n, Vec<T>(-Format<T>::ln2_low), r);
  return {n, multiply_add(r * r, polynomial(r, Format<T>::expm1), r)};
}

/// eˣ for x ≤ `exp_limit`.
template <class T>
SIMDNN_INLINE Vec<T> bounded_exp(Vec<T> x) {
  const auto [exponent, fraction] = split_exp(at_least(Vec<T>(-Format<T>::exp_limit), x));
  return times_power_of_two(fraction + T{1}, exponent);
}

template <class T>
SIMDNN_INLINE Vec<T> exponential(Vec<T> x) {
  return bounded_exp(at_most(Vec<T>(Format<T>::exp_limit), x));
}

template <class T>
SIMDNN_INLINE Vec<T> sigmoid(Vec<T> x) {
  return divide(constant<T>(1), exponential(-x) + T{1});
}

/// m / (m + 2) with m = e^(2|x|) − 1, which keeps its relative accuracy near 0.
template <class T>
SIMDNN_INLINE Vec<T> hyperbolic_tangent(Vec<T> x) {
  const Vec<T> size = at_most(constant<T>(20), xsimd::abs(x)); // Beyond 20, the result is ±1.
  const auto [exponent, fraction] = split_exp(size + size);
  const Vec<T> power = power_of_two(exponent);
  const Vec<T> m = multiply_add(power, fraction, power - T{1});
  return divide(m, m + T{2}) | (x & constant<T>(-0.0));
}

/// ln x for a finite x ≥ 1, as 2·atanh((m − 1) / (m + 1)) of its mantissa m in [√½, √2).
template <class T>
SIMDNN_INLINE Vec<T> logarithm(Vec<T> x) {
  constexpr int shift = Format<T>::mantissa_bits;
  const auto exponent = (to_bits(x) - to_bits(constant<T>(0.70710678))) >> shift;
  const Vec<T> m = from_bits<T>(to_bits(x) - (exponent << shift));
  const Vec<T> n = from_bits<T>(to_bits(rounder<T>()) + exponent) - rounder<T>();
  const Vec<T> s = divide(m - T{1}, m + T{1});
  Vec<T> series = x * T{0}; // Carries a NaN past the bit operations.
  SIMDNN_UNROLL
  for (int term = Format<T>::log_terms - 1; term >= 0; --term) {
    series = multiply_add(series, s * s, constant<T>(2.0 / (2 * term + 1)));
  }
  return multiply_add(n, Vec<T>(Format<T>::ln2_high + Format<T>::ln2_low), s * series);
}

/// The standard normal distribution at distance u from its centre.
template <class T>
struct NormalTail {
  Vec<T> u, mass_beyond, density;
};

template <class T>
SIMDNN_INLINE NormalTail<T> normal_tail(Vec<T> x) {
  const Vec<T> u = at_most(constant<T>(40), xsimd::abs(x)); // Beyond 40, both are 0.
  const Vec<T> bell = bounded_exp(u * u * T{-0.5});
  const Vec<T> t = divide(constant<T>(4), u + T{4});
  return {u, bell * t * polynomial(t + t - T{1}, Format<T>::normal_tail),
          bell * constant<T>(0.3989422804014327)};
}

} // namespace simdnn::kernels::SIMDNN_TARGET
