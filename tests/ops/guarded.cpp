#include "ops/guarded.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace simdnn::test {
namespace {

/// A NaN whose bits no arithmetic on ordinary numbers gives.
constexpr int filler = 0xff;

struct Geometry {
  Index lines;
  Index length;
  Index line_stride;
  Index extent;
};

Geometry geometry(const Matrix<double>& values, const Layout& layout) {
  const Index lines = layout.column_major ? values.cols() : values.rows();
  const Index length = layout.column_major ? values.rows() : values.cols();
  const Index line_stride = length * layout.step + layout.gap;
  const Index extent =
      values.view().empty() ? 0 : (lines - 1) * line_stride + (length - 1) * layout.step + 1;
  return {lines, length, line_stride, extent};
}

template <class T>
bool is_filler(T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  return std::bit_cast<Bits>(value) == -1;
}

} // namespace

GuardedPages::GuardedPages(std::size_t bytes)
    : page_(sysconf(_SC_PAGESIZE)), bytes_((bytes / page_ + 1) * page_) {
  // For qemu 7.2, which unlike a CPU faults on the lanes that an AVX masked load leaves out.
  const int guard = std::getenv("SIMDNN_READABLE_GUARDS") != nullptr ? PROT_READ : PROT_NONE;
  void* mapping =
      mmap(nullptr, bytes_ + 2 * page_, guard, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {
    throw std::bad_alloc();
  }
  first_ = static_cast<std::byte*>(mapping) + page_;
  if (mprotect(first_, bytes_, PROT_READ | PROT_WRITE) != 0) {
    throw std::bad_alloc();
  }
}

GuardedPages::~GuardedPages() {
  munmap(static_cast<std::byte*>(first_) - page_, bytes_ + 2 * page_);
}

Layout random_row_layout(Random& random) {
  return {.gap = pick(std::array{0, 0, 1, 7}, random), .at_start = random.below(4) == 0};
}

Layout random_layout(Random& random) {
  Layout layout = random_row_layout(random);
  layout.column_major = random.below(3) == 0;
  layout.step = random.below(8) == 0 ? 3 : 1;
  layout.reversed = random.below(12) == 0;
  return layout;
}

std::string describe(const Layout& layout) {
  return std::string(layout.column_major ? "column-major" : "row-major") + " gap " +
         std::to_string(layout.gap) + " step " + std::to_string(layout.step) +
         (layout.reversed ? " reversed" : "") + (layout.at_start ? " at start" : "");
}

template <class T>
Guarded<T>::Guarded(const Matrix<double>& values, const Layout& layout)
    : pages_(geometry(values, layout).extent * sizeof(T)) {
  const auto [lines, length, line_stride, extent] = geometry(values, layout);
  const std::span<T> memory = pages_.as<T>();
  std::memset(memory.data(), filler, memory.size_bytes());
  view_ = {layout.at_start ? memory.data() : memory.data() + memory.size() - extent, lines, length,
           line_stride, layout.step};
  if (layout.reversed && extent > 0) {
    view_.data += (lines - 1) * line_stride;
    view_.row_stride = -line_stride;
  }
  if (layout.column_major) {
    view_ = view_.transposed();
  }
  for (Index row = 0; row < view_.rows; ++row) {
    for (Index col = 0; col < view_.cols; ++col) {
      view_(row, col) = static_cast<T>(values(row, col));
    }
  }
}

template <class T>
Verdict Guarded<T>::holds(const Matrix<double>& expected, Tolerance tolerance) const {
  if (Verdict verdict = all_close(MatrixView<const T>(view_), expected, tolerance); !verdict) {
    return verdict;
  }
  const std::span<T> memory = pages_.as<T>();
  const Index untouched = std::ranges::count_if(memory, is_filler<T>);
  if (untouched != std::ssize(memory) - view_.rows * view_.cols) {
    return {"memory outside the matrix was written"};
  }
  return {};
}

template class Guarded<float>;
template class Guarded<double>;

} // namespace simdnn::test
