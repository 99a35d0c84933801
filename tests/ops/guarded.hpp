#pragma once

#include <cstddef>
#include <span>

#include "support/fixtures.hpp"

namespace simdnn::test {

/// Zeroed memory between two pages that fault when touched. Untouched pages cost nothing.
class GuardedPages {
public:
  explicit GuardedPages(std::size_t bytes);
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;
  ~GuardedPages();

  template <class T>
  std::span<T> as() const {
    return {static_cast<T*>(first_), bytes_ / sizeof(T)};
  }

private:
  std::size_t page_;
  std::size_t bytes_;
  void* first_ = nullptr;
};

struct Layout {
  bool column_major = false;
  Index gap = 0;         ///< Unused elements after each row.
  Index step = 1;        ///< Between neighbours in a row.
  bool reversed = false; ///< The rows run backwards through memory.
  bool at_start = false; ///< Touches the guard page before it, not the one after.
};

/// Any strides, or only layouts whose rows are contiguous.
Layout random_layout(Random& random);
Layout random_row_layout(Random& random);

std::string describe(const Layout& layout);

/// A copy of a matrix against a guard page, with NaN in its gaps and around it.
template <class T>
class Guarded {
public:
  explicit Guarded(const Matrix<double>& values, const Layout& layout = {});

  MatrixView<T> view() const { return view_; }
  operator MatrixView<const T>() const { return view_; }
  /// For a matrix without gaps.
  std::span<T> values() const { return std::span(view_.data, view_.rows * view_.cols); }

  /// Compares the elements, and fails if anything else was written.
  Verdict holds(const Matrix<double>& expected, Tolerance tolerance) const;

private:
  GuardedPages pages_;
  MatrixView<T> view_;
};

/// What an output starts as, so that an element left unwritten shows.
inline Matrix<double> unwritten(Index rows, Index cols) {
  return {rows, cols, not_a_number<double>};
}

} // namespace simdnn::test
