#pragma once

// Bringing matrices into the layout and type that the other kernels read.

#include "kernels/shuffle.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// `in` has contiguous columns. Walks along them, so that it reads a few long streams.
template <class T>
[[gnu::flatten]] void copy_transposed(Index rows, Index cols, Rows<const T> in, Rows<T> out) {
  for_each_vector<T>(cols, [&](Index col, auto out_lanes) {
    for_each_vector<T>(rows, [&](Index row, auto in_lanes) {
      Vec<T> square[lanes<T>];
      load_transposed<T>({row_at(in, col) + row, in.stride}, count_of<T>(out_lanes), in_lanes,
                         square);
      store_rows<T>(square, count_of<T>(in_lanes), out_lanes, {row_at(out, row) + col, out.stride});
    });
  });
}

template <class T>
void copy(Index rows, Index cols, Strided<T> in, Rows<T> out) noexcept {
  if (in.col_stride != 1 && in.row_stride == 1) {
    copy_transposed<T>(rows, cols, {in.data, in.col_stride}, out);
    return;
  }
  for (Index row = 0; row < rows; ++row) {
    const T* from = in.data + row * in.row_stride;
    T* to = row_at(out, row);
    if (in.col_stride == 1) {
      for_each_vector<T>(
          cols, [&](Index col, auto inside) { inside.store(to + col, inside.load(from + col)); });
    } else {
      for (Index col = 0; col < cols; ++col) {
        to[col] = from[col * in.col_stride];
      }
    }
  }
}

/// The compiler vectorises these loops, which mix lane widths.
template <class Raw, class T>
SIMDNN_INLINE void convert_row(const Gather<Raw, T>& job, const Raw* __restrict raw, Index stride,
                               T* __restrict out) {
  const double* offset = job.offset;
  const double* factor = job.factor;
  const Index cols = job.cols;
  if (offset == nullptr) {
    for (Index col = 0; col < cols; ++col) {
      out[col] = static_cast<T>(raw[col * stride]);
    }
  } else {
    for (Index col = 0; col < cols; ++col) {
      out[col] =
          static_cast<T>((static_cast<double>(raw[col * stride]) - offset[col]) * factor[col]);
    }
  }
}

template <class Raw, class T>
void gather(const Gather<Raw, T>& job) noexcept {
  // Shuffled rows are far apart. Once a row's first lines are coming, the hardware follows.
  constexpr Index rows_ahead = 4;
  const Index prefetch_bytes = smaller(job.cols * Index{sizeof(Raw)}, 16 * cache_line);
  const auto raw_row = [&](Index i) {
    return job.raw.data + (job.rows != nullptr ? job.rows[i] : i) * job.raw.row_stride;
  };
  for (Index i = 0; i < job.count; ++i) {
    for (Index byte = 0; i + rows_ahead < job.count && byte < prefetch_bytes; byte += cache_line) {
      prefetch(address_of(raw_row(i + rows_ahead)) + byte);
    }
    if (job.raw.col_stride == 1) {
      convert_row(job, raw_row(i), 1, row_at(job.out, i));
    } else {
      convert_row(job, raw_row(i), job.raw.col_stride, row_at(job.out, i));
    }
  }
}

} // namespace simdnn::kernels::SIMDNN_TARGET
