#include <utility>

#include "simdnn/scaling.hpp"
#include "support/samples.hpp"

namespace simdnn::test {
namespace {

template <class T>
Dataset unlabelled(const Matrix<T>& features) {
  return {.features = features.view()};
}

double scaled(const Scaling& scaling, Index col, double raw) {
  return (raw - scaling.offset[col]) * scaling.factor[col];
}

/// One column of 1,000 rows that alternate between two values.
Scaling standardise(double even, double odd) {
  Matrix<double> column(1000, 1, even);
  for (Index row = 1; row < 1000; row += 2) {
    column(row, 0) = odd;
  }
  return fit_feature_scaling(unlabelled(column), ScaleMode::standard);
}

TEST_CASE("a column of 1,000 copies of 14.62 standardises to exactly 0") {
  CHECK(scaled(standardise(14.62, 14.62), 0, 14.62) == 0);
  const Matrix<float> column(1000, 1, 14.62F);
  CHECK(scaled(fit_feature_scaling(unlabelled(column), ScaleMode::automatic), 0, 14.62F) == 0);
  CHECK(standardise(0.3, 0.1 + 0.2).factor[0] == 1);
}

TEST_CASE("differences survive standardising, at any magnitude") {
  for (const auto [low, high] : {std::array{1.7e9, 1.7e9 + 1}, {1e-200, 3e-200}, {-1e300, 1e300}}) {
    const Scaling scaling = standardise(low, high);
    CHECK(close(scaled(scaling, 0, low), -1, {1e-12}));
    CHECK(close(scaled(scaling, 0, high), 1, {1e-12}));
  }
}

TEST_CASE("scaling is fitted on the selected rows only, and spares indicator columns") {
  // Stored column by column.
  const std::array<float, 9> values{-4, 2, 1e6, 0, 1, 1, 0, 0, 9};
  const Dataset data{.features = MatrixView(values.data(), 3, 3).transposed(),
                     .indicator_columns = {1},
                     .selection = {{0, 1}}};
  CHECK(fit_feature_scaling(data, ScaleMode::standard) == Scaling{{-1, 0, 0}, {1.0 / 3, 1, 1}});
  CHECK(fit_feature_scaling(data, ScaleMode::max) == Scaling{{0, 0, 0}, {0.25, 1, 1}});
  CHECK(fit_feature_scaling(data, ScaleMode::pixels).factor[1] == 1);
  CHECK(fit_feature_scaling(data, ScaleMode::none).empty());
}

TEST_CASE("pixel data is recognised by its width and its values") {
  Matrix<float> table(3, 256, 127);
  CHECK_FALSE(is_pixel_data(unlabelled(table)));
  table(1, 5) = 128;
  CHECK(is_pixel_data(unlabelled(converted<std::uint8_t>(table))));
  CHECK(fit_feature_scaling(unlabelled(table), ScaleMode::automatic) ==
        Scaling{std::vector(256, 0.0), std::vector(256, 1.0 / 255)});
  CHECK_FALSE(is_pixel_data({.features = std::as_const(table).view().col_range(0, 255)}));
  for (const float other : {-1.0F, 0.5F, 256.0F, 1e20F, not_a_number<float>}) {
    table(2, 255) = other;
    CHECK_FALSE(is_pixel_data(unlabelled(table)));
  }
}

TEST_CASE_TEMPLATE("a feature that is not finite is named by row and column", T, float, double) {
  for (const T bad : {not_a_number<T>, infinity<T>}) {
    for (const ScaleMode mode : {ScaleMode::standard, ScaleMode::max}) {
      Matrix<T> table(9, 4, 1);
      table(6, 2) = bad;
      CHECK(contains(
          message_of<std::invalid_argument>([&] { fit_feature_scaling(unlabelled(table), mode); }),
          "row 6, column 2"));
    }
  }
}

TEST_CASE("only regression targets are scaled") {
  CHECK(fit_target_scaling(Samples().data()).empty());
  Samples samples({.rows = 2, .outputs = 2, .task = Task::regress});
  samples.targets = Matrix<double>(2, 2, 5);
  samples.targets(1, 0) = 9;
  CHECK(fit_target_scaling(samples.data()) == Scaling{{7, 5}, {0.5, 1}});
}

} // namespace
} // namespace simdnn::test
