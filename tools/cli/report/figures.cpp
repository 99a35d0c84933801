#include "report/figures.hpp"

#include <algorithm>
#include <numeric>

#include "report/heat_maps.hpp"
#include "simdnn/model.hpp"
#include "text.hpp"

namespace simdnn::cli {
namespace {

// More than this cannot be read on a page.
constexpr Index most_classes = 32;
constexpr Index most_features = 40;
constexpr Index most_units = 24;
constexpr Index most_pictures = 24;
constexpr Index most_pixels = 65'536;
constexpr Index most_points = 2000;

/// The positions of the `count` largest sizes, in their own order.
std::vector<Index> largest(const std::vector<double>& sizes, Index count) {
  std::vector<Index> order(sizes.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(
      order, [&](Index a, Index b) { return sizes[a] != sizes[b] ? sizes[a] > sizes[b] : a < b; });
  order.resize(std::min(count, std::ssize(order)));
  std::ranges::sort(order);
  return order;
}

std::vector<Index> largest_rows(MatrixView<const double> matrix, Index count) {
  std::vector<double> squares(matrix.rows);
  for (Index row = 0; row < matrix.rows; ++row) {
    for (Index col = 0; col < matrix.cols; ++col) {
      squares[row] += matrix(row, col) * matrix(row, col);
    }
  }
  return largest(squares, count);
}

template <class T>
Matrix<T> pick(MatrixView<const T> matrix, const std::vector<Index>& rows,
               const std::vector<Index>& cols) {
  Matrix<T> picked(std::ssize(rows), std::ssize(cols));
  for (Index row = 0; row < picked.rows(); ++row) {
    for (Index col = 0; col < picked.cols(); ++col) {
      picked(row, col) = matrix(rows[row], cols[col]);
    }
  }
  return picked;
}

std::vector<std::string> pick(const std::vector<std::string>& names,
                              const std::vector<Index>& positions) {
  std::vector<std::string> picked(positions.size());
  std::ranges::transform(positions, picked.begin(),
                         [&](Index position) { return names[position]; });
  return picked;
}

/// Divides by the largest size, and returns it.
double to_shades(Matrix<double>& values) {
  double size = 0;
  for (const double value : values.values()) {
    size = std::max(size, std::abs(value));
  }
  for (double& value : values.values()) {
    value = size > 0 ? value / size : 0;
  }
  return size;
}

/// " Shown: 24 of 128 units, those with the largest weights.", or nothing if all are.
std::string describe_selection(std::size_t shown, Index all, const std::string& which) {
  return static_cast<Index>(shown) == all ? ""
                                          : " Shown: " + grouped(static_cast<Index>(shown)) +
                                                " of " + grouped(all) + " " + which + ".";
}

std::vector<std::string> unit_names(const Network& network, const io::Encoding& encoding) {
  if (network.layers.size() == 1) {
    return network.task == Task::classify ? encoding.classes : std::vector{encoding.label};
  }
  std::vector<std::string> names(network.layers.front().bias.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = std::to_string(i + 1);
  }
  return names;
}

Markup weight_pictures(Page& page, MatrixView<const double> weights, io::ImageShape image,
                       const std::vector<std::string>& names) {
  const auto units = largest_rows(weights, std::min(most_pictures, most_pixels / weights.cols));
  std::vector<Matrix<double>> pictures;
  for (const Index unit : units) {
    to_shades(pictures.emplace_back(MatrixView(&weights(unit, 0), image.height, image.width)));
  }
  return page.figure(
      Figure::weights, picture_grid(pictures, pick(names, units), "First-layer weights"),
      "Each unit's weights as a picture, on a scale of its own: blue pixels excite the unit, red "
      "ones inhibit it." +
          describe_selection(units.size(), weights.rows, "units, those with the largest weights"));
}

} // namespace

Markup confusion_figure(Page& page, const Metrics& metrics,
                        const std::vector<std::string>& classes) {
  const Matrix<Index>& confusion = metrics.confusion;
  std::vector<double> errors(classes.size());
  for (Index row = 0; row < confusion.rows(); ++row) {
    for (Index col = 0; col < confusion.cols(); ++col) {
      const double count = row == col ? 0 : static_cast<double>(confusion(row, col));
      errors[row] += count;
      errors[col] += count;
    }
  }
  const auto shown = largest(errors, most_classes);
  HeatMap map{.shades = Matrix<double>(std::ssize(shown), std::ssize(shown)),
              .counts = pick(confusion.view(), shown, shown),
              .row_names = pick(classes, shown),
              .column_names = pick(classes, shown),
              .row_title = "True class",
              .column_title = "Predicted class"};
  for (Index row = 0; row < map.shades.rows(); ++row) {
    const auto support = std::max<Index>(1, metrics.per_class[shown[row]].support);
    for (Index col = 0; col < map.shades.cols(); ++col) {
      // The root keeps rare errors visible.
      const double shade =
          std::sqrt(static_cast<double>(map.counts(row, col)) / static_cast<double>(support));
      map.shades(row, col) = row == col ? shade : -shade;
    }
  }
  return page.figure(
      Figure::confusion, heat_map(map, "Confusion matrix"),
      "Confusion matrix: right in blue, wrong in red, darker for a larger share of the true "
      "class." +
          describe_selection(shown.size(), confusion.rows(),
                             "classes, those with the most errors"));
}

Markup predictions_figure(Page& page, const Network& network, const Dataset& data, const Job& job) {
  std::vector<Index> rows(std::min(most_points, data.rows()));
  for (Index i = 0; i < std::ssize(rows); ++i) {
    rows[i] = i * data.rows() / std::ssize(rows);
  }
  const Dataset sample = data.subset(rows);
  const Matrix<double> predicted = predict(network, sample, Output::prediction, job.context);
  std::vector<Point> points;
  for (Index row = 0; row < sample.rows(); ++row) {
    if (std::isfinite(predicted(row, 0))) {
      points.push_back({sample.targets(sample.source_row(row), 0), predicted(row, 0)});
    }
  }
  return page.figure(
      Figure::predictions, agreement_chart(points, job.experiment.encoding.label),
      "Predicted against true values. A perfect prediction lies on the dashed line." +
          describe_selection(rows.size(), data.rows(), "rows, at even intervals"));
}

Markup weights_figure(Page& page, const Network& network, const Experiment& experiment) {
  const MatrixView<const double> weights = network.layers.front().weights;
  const std::vector<std::string> names = unit_names(network, experiment.encoding);
  if (const auto& image = experiment.image;
      image && std::min(image->height, image->width) > 1 && weights.cols <= most_pixels) {
    return weight_pictures(page, weights, *image, names);
  }
  const auto units = largest_rows(weights, most_units);
  const auto features = largest_rows(weights.transposed(), most_features);
  const std::vector<std::string> feature_names = experiment.encoding.inputs.empty()
                                                     ? experiment.column_names()
                                                     : experiment.encoding.feature_names();
  HeatMap map{.shades = pick(weights.transposed(), features, units),
              .row_names = pick(feature_names, features),
              .column_names = pick(names, units),
              .row_title = "Feature",
              .column_title = network.layers.size() == 1 ? "Output" : "Hidden unit"};
  map.full_shade = to_shades(map.shades);
  return page.figure(
      Figure::weights, heat_map(map, "First-layer weights"),
      "The weight from each scaled feature to each unit: blue excites the unit, red inhibits it." +
          describe_selection(units.size(), weights.rows, "units, those with the largest weights") +
          describe_selection(features.size(), weights.cols,
                             "features, those with the largest weights"));
}

} // namespace simdnn::cli
