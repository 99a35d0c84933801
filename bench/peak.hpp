#pragma once

#include <algorithm>

#include "simdnn/context.hpp"

namespace bench {

/// One core's FMA peak. The best of many readings, because a disturbed one would flatter us.
template <simdnn::Real T>
double peak_gflops() {
  static const double peak = [] {
    double best = 0;
    for (int reading = 0; reading < 30; ++reading) {
      best = std::max(best, simdnn::measure_peak_gflops<T>());
    }
    return best;
  }();
  return peak;
}

} // namespace bench
