#pragma once

#include "ops/shapes.hpp"
#include "runtime/machine.hpp"

namespace simdnn::ops {

/// The tasks of a row-wise operation. They depend on the shape alone, so that sums over them do.
class RowChunks {
public:
  RowChunks(Index rows, Index cols)
      : rows_(rows), cols_(cols), height_(std::max<Index>(8192 / std::max<Index>(cols, 1), 1)) {
    // Narrow rows are processed a vector of them at a time.
    height_ = height_ >= 16 ? round_up(std::min<Index>(height_, 512), 16) : height_;
  }

  Index count() const { return cols_ > 0 ? ceil_div(rows_, height_) : 0; }

  /// Calls body(chunk, rows), on several threads if the operation is costly enough.
  template <class Body>
  void run(runtime::Machine& machine, double cycles_per_element, const Body& body) const {
    const double cycles = cycles_per_element * static_cast<double>(rows_ * (cols_ + 4));
    machine.pool.run(count(), machine.pool.threads_for(cycles), [&](Index chunk, int /*thread*/) {
      body(chunk, part(rows_, height_, chunk));
    });
  }

private:
  Index rows_;
  Index cols_;
  Index height_;
};

/// Rough costs, for `RowChunks::run`.
inline constexpr double cheap_element = 0.15;
inline constexpr double exp_element = 0.5;

} // namespace simdnn::ops
