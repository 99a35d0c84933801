#pragma once

// Softmax subtracts each row's largest logit before it exponentiates, so that nothing overflows.

#include "kernels/math.hpp"
#include "kernels/shuffle.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// About rows of logits z: the largest, Σ exp(z − largest), and the first column that is largest.
template <class T>
struct Statistics {
  Vec<T> largest, sum, winner;
};

template <class T>
SIMDNN_INLINE Vec<T> largest_of(const T* row, Index cols) {
  Vec<T> largest(-infinity<T>);
  for_each_vector<T>(cols, [&](Index col, auto inside) {
    largest = at_least(largest, inside.load(row + col, -infinity<T>));
  });
  return max_of_lanes(largest);
}

template <class T>
SIMDNN_INLINE Vec<T> first_column_of(Vec<T> value, const T* row, Index cols) {
  const Vec<T> nowhere(infinity<T>);
  Vec<T> first = nowhere;
  Vec<T> columns = lane_numbers<T>();
  for_each_vector<T>(cols, [&](Index col, auto inside) {
    const auto found = inside.load(row + col, -infinity<T>) == value;
    first = at_most(first, xsimd::select(found, columns, nowhere));
    columns += static_cast<T>(lanes<T>);
  });
  return min_of_lanes(first);
}

/// Writes scale·softmax(row) unless `out` is null, and returns Σ exp(row − largest).
template <class T>
SIMDNN_INLINE Vec<T> normalise_row(const T* row, Index cols, Vec<T> largest, T scale, T* out) {
  Vec<T> sum = zero<T>();
  for_each_vector<T>(cols, [&](Index col, auto inside) {
    // Lanes outside the row exponentiate 0, since an underflow would be slow on some CPUs.
    const Vec<T> power = bounded_exp(inside.keep(inside.load(row + col) - largest, T{0}));
    sum += inside.keep(power, T{0});
    if (out != nullptr) {
      inside.store(out + col, power);
    }
  });
  sum = sum_of_lanes(sum);
  if (out != nullptr) {
    const Vec<T> factor = divide(Vec<T>(scale), sum);
    for_each_vector<T>(cols, [&](Index col, auto inside) {
      inside.store(out + col, inside.load(out + col) * factor);
    });
  }
  return sum;
}

/// Up to this many columns, horizontal reductions cost more than a transpose there and back.
inline constexpr int narrow_columns = 32;

/// Adds columns in the order that `normalise_row` does, so that both ways give the same bits. Zeros
/// pad them to a whole number of `lanes<T>`.
template <class T>
SIMDNN_INLINE Vec<T> sum_in_row_order(const Vec<T>* columns, Index cols) {
  Vec<T> sums[1][lanes<T>];
  clear(sums);
  for (Index col = 0; col < cols; col += lanes<T>) {
    SIMDNN_UNROLL
    for (int i = 0; i < lanes<T>; ++i) {
      sums[0][i] += columns[col + i];
    }
  }
  return sum_in_pairs<lanes<T>>(sums[0]);
}

/// Gives each row a lane, so that every step is vertical.
template <class T>
[[gnu::noinline, gnu::flatten]] Statistics<T>
normalise_narrow(Index rows, Index cols, Rows<const T> x, Vec<T> scale, Rows<T> y) {
  Vec<T> columns[narrow_columns];
  for_each_vector<T>(cols, [&](Index col, auto inside) {
    load_transposed<T>({x.data + col, x.stride}, rows, inside, columns + col);
  });
  Statistics<T> result{Vec<T>(-infinity<T>), zero<T>(), zero<T>()};
  Vec<T> column_number = zero<T>();
  for (Index col = 0; col < cols; ++col, column_number += T{1}) {
    result.winner = xsimd::select(columns[col] > result.largest, column_number, result.winner);
    result.largest = at_least(result.largest, columns[col]);
  }
  for (Index col = 0; col < cols; ++col) {
    columns[col] = bounded_exp(columns[col] - result.largest);
  }
  result.sum = sum_in_row_order(columns, cols);
  if (y.data != nullptr) {
    const Vec<T> factor = divide(scale, result.sum);
    for_each_vector<T>(cols, [&](Index col, auto inside) {
      Vec<T> square[lanes<T>];
      SIMDNN_UNROLL
      for (int i = 0; i < lanes<T>; ++i) {
        square[i] = columns[col + i] * factor;
      }
      transpose(square);
      store_rows<T>(square, rows, inside, {y.data + col, y.stride});
    });
  }
  return result;
}

template <class T>
[[gnu::noinline, gnu::flatten]] Statistics<T>
normalise_wide(Index rows, Index cols, Rows<const T> x, Vec<T> scale, Rows<T> y) {
  Statistics<T> result{zero<T>(), constant<T>(1), zero<T>()};
  for (Index row = 0; row < rows; ++row) {
    const T* logits = row_at(x, row);
    const auto lane = lane_numbers<T>() == Vec<T>(static_cast<T>(row));
    const Vec<T> largest = largest_of(logits, cols);
    result.largest = xsimd::select(lane, largest, result.largest);
    result.winner = xsimd::select(lane, first_column_of(largest, logits, cols), result.winner);
    T* out = y.data != nullptr ? row_at(y, row) : nullptr;
    const Vec<T> sum = normalise_row<T>(logits, cols, largest, scale.data[row], out);
    result.sum = xsimd::select(lane, sum, result.sum);
  }
  return result;
}

/// For up to `lanes<T>` rows from `first`, one to a lane of `scale` and of the result: writes
/// scale·softmax(x) unless y is null. y may be x.
template <class T>
SIMDNN_INLINE Statistics<T> normalise(Index first, Index rows, Index cols, Rows<const T> x,
                                      Vec<T> scale, Rows<T> y) {
  x.data = row_at(x, first);
  y.data = y.data != nullptr ? row_at(y, first) : nullptr;
  return cols <= narrow_columns ? normalise_narrow(rows, cols, x, scale, y)
                                : normalise_wide(rows, cols, x, scale, y);
}

template <class T>
[[gnu::flatten]] void softmax(Index rows, Index cols, Rows<const T> x, Rows<T> y) noexcept {
  if (cols > narrow_columns || rows <= 2) {
    for (Index row = 0; row < rows; ++row) {
      const T* logits = row_at(x, row);
      normalise_row<T>(logits, cols, largest_of(logits, cols), 1, row_at(y, row));
    }
    return;
  }
  for (Index first = 0; first < rows; first += lanes<T>) {
    normalise(first, smaller(lanes<T>, rows - first), cols, x, constant<T>(1), y);
  }
}

/// Calls body(row, log_probability, winner) for each row, where log_probability maps its logits.
template <class T, class Body>
SIMDNN_INLINE void for_each_log_softmax(Index rows, Index cols, Rows<const T> x, const Body& body) {
  for (Index first = 0; first < rows; first += lanes<T>) {
    const Index count = smaller(lanes<T>, rows - first);
    const Statistics<T> found = normalise<T>(first, count, cols, x, zero<T>(), {nullptr, 0});
    const Vec<T> log_sums = logarithm(found.sum);
    for (Index i = 0; i < count; ++i) {
      const Vec<T> largest(found.largest.data[i]);
      const Vec<T> log_sum(log_sums.data[i]);
      body(
          first + i, [=](Vec<T> logit) { return logit - largest - log_sum; }, found.winner.data[i]);
    }
  }
}

template <class T>
void log_softmax(Index rows, Index cols, Rows<const T> x, Rows<T> y) noexcept {
  for_each_log_softmax(rows, cols, x, [&](Index row, const auto& log_probability, T /*winner*/) {
    for_each_vector<T>(cols, [&](Index col, auto inside) {
      inside.store(row_at(y, row) + col, log_probability(inside.load(row_at(x, row) + col)));
    });
  });
}

} // namespace simdnn::kernels::SIMDNN_TARGET
