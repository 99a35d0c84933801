#pragma once

// The vocabulary that kernels are written in: xsimd's batches, and what xsimd lacks or does
// differently between versions 8 and 14. In 8, AVX-512 `fma` does not fuse, NEON division and
// `sqrt` are estimates, `max` treats NaN the other way round, and there are no partial loads,
// transposes or `reduce_max`.
//
// Kernel code lives in one namespace for each instruction set and calls no standard-library
// function, so that the linker can never pick one set's copy of a function for another.

#include <cstdint>
#include <utility>

#include "kernels/table.hpp"

#include SIMDNN_TARGET_HEADER

#define SIMDNN_INLINE [[gnu::always_inline]] inline
#define SIMDNN_UNROLL _Pragma("GCC unroll 32")

namespace simdnn::kernels::SIMDNN_TARGET {

template <class T>
using Vec = xsimd::batch<T, Arch>;
template <class T>
inline constexpr int lanes = static_cast<int>(Vec<T>::size);
template <class T>
inline constexpr bool is_float = sizeof(T) == 4;
template <class T>
inline constexpr T infinity = static_cast<T>(__builtin_inf());

inline constexpr Index cache_line = 64;

constexpr Index smaller(Index a, Index b) {
  return a < b ? a : b;
}
constexpr Index ceil_div(Index a, Index b) {
  return (a + b - 1) / b;
}

template <class T>
SIMDNN_INLINE T* row_at(Rows<T> matrix, Index row) {
  return matrix.data + row * matrix.stride;
}

/// Takes an integer, since the address may lie outside any array.
SIMDNN_INLINE void prefetch(std::uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address)); // NOLINT(performance-no-int-to-ptr)
}
SIMDNN_INLINE std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

template <class T>
SIMDNN_INLINE Vec<T> zero() {
  return Vec<T>(T{0});
}
template <class T, int Height, int Vectors>
SIMDNN_INLINE void clear(Vec<T> (&sums)[Height][Vectors]) {
  SIMDNN_UNROLL
  for (int i = 0; i < Height; ++i) {
    SIMDNN_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      sums[i][v] = zero<T>();
    }
  }
}
/// Keeps the compiler from loading a value again for each of its uses, as x86 lets it.
template <class T>
SIMDNN_INLINE Vec<T> in_register(Vec<T> x) {
#ifdef __x86_64__
  asm("" : "+v"(x.data));
#endif
  return x;
}
/// Keeps the compiler from working out a series of addresses ahead of time, only to spill them.
template <class T>
SIMDNN_INLINE T* opaque(T* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}
template <class T>
SIMDNN_INLINE Vec<T> multiply_add(Vec<T> a, Vec<T> b, Vec<T> c) {
  return native_fma(a.data, b.data, c.data);
}
template <class T>
SIMDNN_INLINE Vec<T> divide(Vec<T> a, Vec<T> b) {
  return a.data / b.data;
}
template <class T>
SIMDNN_INLINE Vec<T> square_root(Vec<T> x) {
  return native_sqrt(x.data);
}
/// Both keep a NaN in x.
template <class T>
SIMDNN_INLINE Vec<T> at_least(Vec<T> limit, Vec<T> x) {
  return native_max(limit.data, x.data);
}
template <class T>
SIMDNN_INLINE Vec<T> at_most(Vec<T> limit, Vec<T> x) {
  return native_min(limit.data, x.data);
}

/// Which lanes of a vector lie inside the matrix. Loop bodies are written once, for both kinds.
struct AllLanes {
  template <class T>
  SIMDNN_INLINE Vec<T> load(const T* from, T /*outside*/ = 0) const {
    return Vec<T>::load_unaligned(from);
  }
  template <class T>
  SIMDNN_INLINE void store(T* to, Vec<T> x) const {
    x.store_unaligned(to);
  }
  template <class T>
  SIMDNN_INLINE Vec<T> keep(Vec<T> x, T /*outside*/) const {
    return x;
  }
};
inline constexpr AllLanes all_lanes;

template <class T>
SIMDNN_INLINE Vec<T> lane_numbers() {
  static constexpr T numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return all_lanes.load(numbers);
}

struct FirstLanes {
  int count; ///< At least 1.

  template <class T>
  SIMDNN_INLINE Vec<T> load(const T* from) const {
    return load_first(from, count);
  }
  template <class T>
  SIMDNN_INLINE Vec<T> load(const T* from, T outside) const {
    return keep(load(from), outside);
  }
  template <class T>
  SIMDNN_INLINE void store(T* to, Vec<T> x) const {
    store_first(to, count, x.data);
  }
  template <class T>
  SIMDNN_INLINE Vec<T> keep(Vec<T> x, T outside) const {
    return xsimd::select(lane_numbers<T>() < Vec<T>(static_cast<T>(count)), x, Vec<T>(outside));
  }
};

template <class T>
constexpr int count_of(AllLanes /*inside*/) {
  return lanes<T>;
}
template <class T>
constexpr int count_of(FirstLanes inside) {
  return inside.count;
}

/// Calls body(i, lanes) along `count` elements.
template <class T, class Body>
SIMDNN_INLINE void for_each_vector(Index count, const Body& body) {
  Index i = 0;
  for (; i + lanes<T> <= count; i += lanes<T>) {
    body(i, all_lanes);
  }
  if (i < count) {
    body(i, FirstLanes{static_cast<int>(count - i)});
  }
}

/// `Count` adjacent vectors of a row. Only the last may be partial.
template <class T, int Count, class LastLanes>
struct Strip {
  static constexpr int vectors = Count;
  LastLanes last;

  SIMDNN_INLINE Vec<T> load(const T* row, Index vector) const {
    const T* from = row + vector * lanes<T>;
    return vector + 1 < Count ? all_lanes.load(from) : last.load(from);
  }
  SIMDNN_INLINE void store(T* row, Index vector, Vec<T> x) const {
    T* to = row + vector * lanes<T>;
    vector + 1 < Count ? all_lanes.store(to, x) : last.store(to, x);
  }
};

template <int Value>
struct Constant {
  static constexpr int value = Value;
};

/// Calls body(Constant<n>) for a run-time n in [1, Max], so that n can size an array of registers.
template <int Max, class Body>
SIMDNN_INLINE void with_constant(Index n, const Body& body) {
  if constexpr (Max > 1) {
    if (n < Max) {
      with_constant<Max - 1>(n, body);
      return;
    }
  }
  body(Constant<Max>{});
}

/// Calls body(strip) with the strip that covers `cols` columns, at most `MaxVectors` vectors.
template <class T, int MaxVectors, bool AlwaysMask = masks_are_free, class Body>
SIMDNN_INLINE void with_strip(Index cols, const Body& body) {
  with_constant<MaxVectors>(ceil_div(cols, lanes<T>), [&]<int Count>(Constant<Count>) {
    const int last = static_cast<int>(cols) - (Count - 1) * lanes<T>;
    // Where masks are free, one instantiation serves full and partial strips alike.
    if constexpr (!AlwaysMask) {
      if (last == lanes<T>) {
        body(Strip<T, Count, AllLanes>{});
        return;
      }
    }
    body(Strip<T, Count, FirstLanes>{{last}});
  });
}

} // namespace simdnn::kernels::SIMDNN_TARGET
