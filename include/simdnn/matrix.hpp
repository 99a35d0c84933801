#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace simdnn {

using Index = std::int64_t;

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// A window on someone else's memory. Strides count elements; no alignment is needed.
template <class T>
struct MatrixView {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index row_stride = 0;
  Index col_stride = 1;

  MatrixView() = default;
  /// Row-major, without gaps.
  MatrixView(T* data, Index rows, Index cols) : MatrixView(data, rows, cols, cols) {}
  MatrixView(T* data, Index rows, Index cols, Index row_stride, Index col_stride = 1)
      : data(data), rows(rows), cols(cols), row_stride(row_stride), col_stride(col_stride) {}
  template <class Mutable>
    requires std::same_as<const Mutable, T>
  MatrixView(const MatrixView<Mutable>& other)
      : MatrixView(other.data, other.rows, other.cols, other.row_stride, other.col_stride) {}

  T& operator()(Index row, Index col) const { return data[row * row_stride + col * col_stride]; }
  bool empty() const { return rows == 0 || cols == 0; }
  MatrixView transposed() const { return {data, cols, rows, col_stride, row_stride}; }
  MatrixView row_range(Index first, Index count) const {
    return {data + first * row_stride, count, cols, row_stride, col_stride};
  }
  MatrixView col_range(Index first, Index count) const {
    return {data + first * col_stride, rows, count, row_stride, col_stride};
  }
};

/// Read-only arguments. They take no part in deduction: the output decides the element type.
template <class T>
using Input = std::type_identity_t<MatrixView<const T>>;
template <class T>
using InputSpan = std::type_identity_t<std::span<const T>>;

/// Memory that starts on a cache line, on huge pages when it is large.
void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;

template <class T>
struct AlignedAllocator {
  using value_type = T;
  AlignedAllocator() = default;
  template <class Other>
  AlignedAllocator(const AlignedAllocator<Other>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { free_aligned(memory, count * sizeof(T)); }
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

/// A row-major matrix that owns its elements. Pass it as an input; pass `view()` as an output.
template <class T>
class Matrix {
public:
  Matrix() = default;
  Matrix(Index rows, Index cols, T fill = {})
      : rows_(rows), cols_(cols), values_(element_count(rows, cols), fill) {}
  explicit Matrix(MatrixView<const T> source) : Matrix(source.rows, source.cols) {
    for (Index row = 0; row < rows_; ++row) {
      for (Index col = 0; col < cols_; ++col) {
        (*this)(row, col) = source(row, col);
      }
    }
  }

  /// With unset elements, so that its pages are first touched by the threads that fill it.
  static Matrix for_overwrite(Index rows, Index cols) {
    Matrix matrix;
    matrix.values_.resize(element_count(rows, cols));
    matrix.rows_ = rows;
    matrix.cols_ = cols;
    return matrix;
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }
  T& operator()(Index row, Index col) { return values_.data()[row * cols_ + col]; }
  const T& operator()(Index row, Index col) const { return values_.data()[row * cols_ + col]; }
  MatrixView<T> view() { return {values_.data(), rows_, cols_}; }
  MatrixView<const T> view() const { return {values_.data(), rows_, cols_}; }
  operator MatrixView<const T>() const { return view(); }
  bool operator==(const Matrix&) const = default;

private:
  /// Leaves an element unset unless it is given a value.
  template <class Element>
  struct Allocator : AlignedAllocator<Element> {
    using AlignedAllocator<Element>::AlignedAllocator;
    void construct(Element* element) { ::new (static_cast<void*>(element)) Element; }
  };

  static std::size_t element_count(Index rows, Index cols) {
    if (rows < 0 || cols < 0 || (cols > 0 && rows > INT64_MAX / cols)) {
      throw std::length_error("Matrix: the size is negative or too large");
    }
    return static_cast<std::size_t>(rows * cols);
  }

  Index rows_ = 0;
  Index cols_ = 0;
  std::vector<T, Allocator<T>> values_;
};

} // namespace simdnn
