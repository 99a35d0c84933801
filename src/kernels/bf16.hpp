#pragma once

// bfloat16 adds a packing format and an instruction; the tiles are those of float.

#include "kernels/product.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

#ifdef SIMDNN_HAS_BF16

struct PairMultiplyAdd {
  SIMDNN_INLINE static Vec<float> apply(Vec<float> a, Vec<float> b, Vec<float> sum) {
    return bf16_multiply_add(a, b, sum);
  }
};

inline void pair_columns(Index rows, Index cols, Rows<const float> in, Rows<float> out) noexcept {
  const auto load = [&](const float* row, Index col) {
    const auto count = static_cast<int>(smaller(cols - col, lanes<float>));
    return count > 0 ? FirstLanes{count}.load(row + col) : zero<float>();
  };
  fill_rows(rows, ceil_div(cols, 2), out, [&](Index row, Index pair, auto /*inside*/) {
    const float* from = row_at(in, row);
    return Vec<float>(bf16_round(load(from, 2 * pair), load(from, 2 * pair + lanes<float>)));
  });
}

template <int... Half>
SIMDNN_INLINE Vec<float> interleave_halves(Vec<float> x,
                                           std::integer_sequence<int, Half...> /*all*/) {
  using Halves = std::uint16_t __attribute__((vector_size(sizeof x)));
  const auto halves = __builtin_bit_cast(Halves, x.data);
  return __builtin_bit_cast(
      decltype(x.data),
      __builtin_shufflevector(halves, halves, (Half / 2 + Half % 2 * lanes<float>)...));
}

inline void pair_rows(Index rows, Index cols, Rows<const float> in, Rows<float> out) noexcept {
  fill_rows(ceil_div(rows, 2), cols, out, [=](Index pair, Index col, auto inside) {
    const float* even = row_at(in, 2 * pair) + col;
    const Vec<float> odd = 2 * pair + 1 < rows ? inside.load(even + in.stride) : zero<float>();
    return interleave_halves(bf16_round(inside.load(even), odd),
                             std::make_integer_sequence<int, 2 * lanes<float>>{});
  });
}

inline constexpr Bf16Table bf16_table{product<float, PairMultiplyAdd>, pair_columns, pair_rows};

#else

inline constexpr Bf16Table bf16_table{};

#endif

} // namespace simdnn::kernels::SIMDNN_TARGET
