#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/markup.hpp"

namespace simdnn::cli {

struct Point {
  double x;
  double y;
};

struct Series {
  std::string name;
  std::vector<Point> points;
};

enum class Quantity { loss, accuracy };

/// Of the page.
enum class Width { half, full };

/// Curves over the epochs, with a legend, and a line at the epoch whose weights were kept.
/// Losses that span orders of magnitude get a logarithmic axis. Empty series are left out.
Markup curve_chart(std::vector<Series> curves, Quantity quantity, Width width,
                   std::optional<double> kept_epoch = {});

/// The most curves that a chart tells apart.
inline constexpr std::size_t distinct_curves = 16;

/// Predicted (y) against true (x) values, with the diagonal on which they would agree.
Markup agreement_chart(const std::vector<Point>& points, const std::string& quantity);

} // namespace simdnn::cli
