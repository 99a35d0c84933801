#include "simdnn/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/require.hpp"

namespace simdnn {
namespace {

constexpr Index fewest_pixels = 256;
constexpr double brightest_pixel = 255;

/// Calls `visit(col, value)` along one row. The contiguous case stands apart so that it vectorises.
template <class T, class Visit>
void for_each_in_row(MatrixView<const T> values, Index row, const Visit& visit) {
  const T* first = &values(row, 0);
  if (values.col_stride == 1) {
    for (Index col = 0; col < values.cols; ++col) {
      visit(col, static_cast<double>(first[col]));
    }
  } else {
    for (Index col = 0; col < values.cols; ++col) {
      visit(col, static_cast<double>(first[col * values.col_stride]));
    }
  }
}

template <class T, class Visit>
void for_each_value(MatrixView<const T> values, const Dataset& data, const Visit& visit) {
  const Index rows = data.rows();
  for (Index row = 0; row < rows; ++row) {
    for_each_in_row(values, data.source_row(row), visit);
  }
}

/// A statistic that is not finite comes from such a value. Only then is its row looked for.
template <class T>
void require_finite(std::span<const double> statistics, MatrixView<const T> values,
                    const Dataset& data) {
  for (Index col = 0; col < values.cols; ++col) {
    for (Index row = 0; !std::isfinite(statistics[col]) && row < data.rows(); ++row) {
      const Index source = data.source_row(row);
      require(std::isfinite(values(source, col)), "row ", source, ", column ", col,
              " is not a finite number");
    }
  }
}

Scaling uniform_scaling(Index cols, double factor) {
  return {std::vector<double>(cols, 0.0), std::vector<double>(cols, factor)};
}

/// 1 where the reciprocal would not be finite.
double reciprocal(double size) {
  return size >= std::numeric_limits<double>::min() ? 1 / size : 1;
}

template <class T>
std::vector<double> largest_magnitudes(MatrixView<const T> values, const Dataset& data) {
  std::vector<double> largest(values.cols);
  for_each_value(values, data, [&](Index col, double value) {
    const double magnitude = std::abs(value);
    largest[col] = magnitude > largest[col] || std::isnan(value) ? magnitude : largest[col];
  });
  require_finite(largest, values, data);
  return largest;
}

template <class T>
Scaling fit_max(MatrixView<const T> values, const Dataset& data) {
  Scaling scaling{std::vector<double>(values.cols), largest_magnitudes(values, data)};
  std::ranges::transform(scaling.factor, scaling.factor.begin(), reciprocal);
  return scaling;
}

/// For each column, a power of two that keeps squares within double's range. Only doubles need one.
template <class T>
std::vector<double> safe_units(MatrixView<const T> values, const Dataset& data) {
  if constexpr (std::is_same_v<T, double>) {
    std::vector<double> units = largest_magnitudes(values, data);
    for (double& unit : units) {
      unit = std::ldexp(1.0, -std::ilogb(reciprocal(unit) == 1 ? 1 : unit));
    }
    return units;
  } else {
    return std::vector<double>(values.cols, 1.0);
  }
}

// Sums are taken of the distances from the first row. That is exactly 0 for a constant column, and
// keeps small differences between large values.
template <class T>
Scaling fit_standard(MatrixView<const T> values, const Dataset& data) {
  const std::vector<double> units = safe_units(values, data);
  std::vector<double> origins(values.cols);
  for_each_in_row(values, data.source_row(0),
                  [&](Index col, double value) { origins[col] = value * units[col]; });
  std::vector<double> sums(values.cols);
  std::vector<double> squares(values.cols);
  for_each_value(values, data, [&](Index col, double value) {
    const double distance = value * units[col] - origins[col];
    sums[col] += distance;
    squares[col] += distance * distance;
  });
  require_finite(squares, values, data);

  Scaling scaling = uniform_scaling(values.cols, 1);
  const auto rows = static_cast<double>(data.rows());
  for (Index col = 0; col < values.cols; ++col) {
    const double shift = sums[col] / rows;
    const double mean = origins[col] + shift;
    const double deviation = std::sqrt(std::max(squares[col] / rows - shift * shift, 0.0));
    scaling.offset[col] = mean / units[col];
    // A spread as small as the mean's rounding is noise, as between 0.3 and 0.1 + 0.2.
    if (deviation > 4 * std::numeric_limits<double>::epsilon() * std::abs(mean)) {
      scaling.factor[col] = reciprocal(deviation / units[col]);
    }
  }
  return scaling;
}

template <class T>
bool holds_pixels(MatrixView<const T> values, const Dataset& data) {
  constexpr bool bytes = std::is_same_v<T, std::uint8_t>;
  bool all_bytes = true;
  bool some_bright = false;
  const Index rows = data.rows();
  for (Index row = 0; row < rows && all_bytes && !(bytes && some_bright); ++row) {
    for_each_in_row(values, data.source_row(row), [&](Index /*col*/, double value) {
      all_bytes &= value >= 0 && value <= brightest_pixel && value == static_cast<int>(value);
      some_bright |= value > brightest_pixel / 2;
    });
  }
  return all_bytes && some_bright;
}

void require_rows(const Dataset& train) {
  validate(train);
  require(train.rows() > 0, "there are no rows to fit a scaling to");
}

} // namespace

bool is_pixel_data(const Dataset& data) {
  return data.cols() >= fewest_pixels &&
         std::visit([&](auto values) { return holds_pixels(values, data); }, data.features);
}

Scaling fit_feature_scaling(const Dataset& train, ScaleMode mode) {
  if (mode == ScaleMode::none || train.cols() == 0) {
    return {};
  }
  require_rows(train);
  Scaling scaling;
  if (mode == ScaleMode::pixels || (mode == ScaleMode::automatic && is_pixel_data(train))) {
    scaling = uniform_scaling(train.cols(), 1 / brightest_pixel);
  } else if (mode == ScaleMode::max) {
    scaling = std::visit([&](auto values) { return fit_max(values, train); }, train.features);
  } else {
    scaling = std::visit([&](auto values) { return fit_standard(values, train); }, train.features);
  }
  for (const Index col : train.indicator_columns) {
    scaling.offset[col] = 0;
    scaling.factor[col] = 1;
  }
  return scaling;
}

Scaling fit_target_scaling(const Dataset& train) {
  if (train.task() != Task::regress) {
    return {};
  }
  require_rows(train);
  return fit_standard(train.targets, train);
}

} // namespace simdnn
