#pragma once

// Moving values between lanes: transposes and reductions, all built from one exchange.

#include "kernels/simd.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

template <class T>
using LaneSequence = std::make_integer_sequence<int, lanes<T>>;

/// Swaps a's odd groups of `Group` lanes with b's even ones: one stage of a transpose.
template <int Group, class T, int... Lane>
SIMDNN_INLINE void exchange(Vec<T>& a, Vec<T>& b, std::integer_sequence<int, Lane...> /*lanes*/) {
  const auto low = __builtin_shufflevector(
      a.data, b.data, ((Lane & Group) != 0 ? lanes<T> + Lane - Group : Lane)...);
  b = __builtin_shufflevector(a.data, b.data,
                              ((Lane & Group) != 0 ? lanes<T> + Lane : Lane + Group)...);
  a = low;
}

/// Transposes a square of `lanes<T>` vectors.
template <class T, int Group = 1>
SIMDNN_INLINE void transpose(Vec<T>* square) {
  if constexpr (Group < lanes<T>) {
    SIMDNN_UNROLL
    for (int i = 0; i < lanes<T>; ++i) {
      if ((i & Group) == 0) {
        exchange<Group>(square[i], square[i + Group], LaneSequence<T>{});
      }
    }
    transpose<T, 2 * Group>(square);
  }
}

/// Lane i of the result combines all lanes of parts[i % Count]. Count is a power of two, at most
/// `lanes<T>`. Overwrites `parts`.
template <int Count, int Group = 1, class T, class Combine>
SIMDNN_INLINE Vec<T> reduce_each(Vec<T>* parts, const Combine& combine) {
  if constexpr (Group < lanes<T>) {
    constexpr int half = (Count + 1) / 2;
    SIMDNN_UNROLL
    for (Index i = 0; i < half; ++i) {
      Vec<T> a = parts[2 * i];
      Vec<T> b = parts[Count > 1 ? 2 * i + 1 : 0];
      exchange<Group>(a, b, LaneSequence<T>{});
      parts[i] = combine(a, b);
    }
    return reduce_each<half, 2 * Group>(parts, combine);
  } else {
    return parts[0];
  }
}

template <int Count, class T>
SIMDNN_INLINE Vec<T> sum_each(Vec<T>* parts) {
  return reduce_each<Count>(parts, [](Vec<T> a, Vec<T> b) { return a + b; });
}

/// Adds `Count` vectors in the order in which `sum_of_lanes` adds lanes.
template <int Count, class T>
SIMDNN_INLINE Vec<T> sum_in_pairs(const Vec<T>* parts) {
  if constexpr (Count == 1) {
    return parts[0];
  } else {
    return sum_in_pairs<Count / 2>(parts) + sum_in_pairs<Count / 2>(parts + Count / 2);
  }
}

/// These three leave their result in every lane.
template <class T>
SIMDNN_INLINE Vec<T> sum_of_lanes(Vec<T> x) {
  return sum_each<1>(&x);
}
template <class T>
SIMDNN_INLINE Vec<T> max_of_lanes(Vec<T> x) {
  return reduce_each<1>(&x, [](Vec<T> a, Vec<T> b) { return at_least(a, b); });
}
template <class T>
SIMDNN_INLINE Vec<T> min_of_lanes(Vec<T> x) {
  return reduce_each<1>(&x, [](Vec<T> a, Vec<T> b) { return at_most(a, b); });
}

template <class T>
SIMDNN_INLINE T first_lane(Vec<T> x) {
  return x.data[0];
}

/// Loads `rows` rows of a square and transposes them. Missing rows read as zero.
template <class T, class Lanes>
SIMDNN_INLINE void load_transposed(Rows<const T> from, Index rows, Lanes cols, Vec<T>* square) {
  SIMDNN_UNROLL
  for (int i = 0; i < lanes<T>; ++i) {
    square[i] = i < rows ? cols.load(row_at(from, i)) : zero<T>();
  }
  transpose(square);
}

template <class T, class Lanes>
SIMDNN_INLINE void store_rows(const Vec<T>* square, Index rows, Lanes cols, Rows<T> to) {
  SIMDNN_UNROLL
  for (int i = 0; i < lanes<T>; ++i) {
    if (i < rows) {
      cols.store(row_at(to, i), square[i]);
    }
  }
}

} // namespace simdnn::kernels::SIMDNN_TARGET
