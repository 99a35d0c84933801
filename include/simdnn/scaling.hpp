#pragma once

#include <vector>

#include "simdnn/dataset.hpp"

namespace simdnn {

/// scaled = (raw − offset) · factor for each column, computed in double. Empty: no change.
struct Scaling {
  std::vector<double> offset;
  std::vector<double> factor;

  bool empty() const { return factor.empty(); }
  bool operator==(const Scaling&) const = default;
};

enum class ScaleMode {
  automatic, ///< `pixels` for pixel data, otherwise `standard`.
  standard,  ///< Mean 0 and deviation 1. A constant column becomes exactly 0.
  max,       ///< Each column divided by its largest magnitude.
  pixels,    ///< Divided by 255.
  none,
};

/// At least 256 features, all whole numbers in 0–255, some above 127.
bool is_pixel_data(const Dataset& data);

/// Pass the training rows only.
Scaling fit_feature_scaling(const Dataset& train, ScaleMode mode);

/// Standardises regression targets. Empty for classification.
Scaling fit_target_scaling(const Dataset& train);

} // namespace simdnn
