#include "shares.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace simdnn::mpi {
namespace {

template <class Visit>
void for_each_feature(const Dataset& share, const Visit& visit) {
  std::visit(
      [&](auto features) {
        for (Index row = 0; row < features.rows; ++row) {
          for (Index col = 0; col < features.cols; ++col) {
            visit(col, static_cast<double>(features(row, col)));
          }
        }
      },
      share.features);
}

/// One row with the largest magnitudes of the whole set.
Matrix<double> extreme_row(const Dataset& share, const World& world) {
  Matrix<double> row(1, share.cols());
  for_each_feature(share, [&](Index col, double value) {
    row(0, col) = std::max(row(0, col), std::abs(value));
  });
  world.max(row.values());
  return row;
}

/// Two rows with the means and deviations of the whole set.
Matrix<double> typical_rows(const Dataset& share, Index all_rows, const World& world) {
  // Sums of distances from a common point: that keeps a constant column exactly constant.
  Matrix<double> origin(1, share.cols());
  Dataset first_row = share;
  first_row.features = std::visit(
      [](auto features) -> Features { return features.row_range(0, 1); }, share.features);
  for_each_feature(first_row, [&](Index col, double value) { origin(0, col) = value; });
  world.max(origin.values());

  Matrix<double> sums(2, share.cols());
  for_each_feature(share, [&](Index col, double value) {
    const double distance = value - origin(0, col);
    sums(0, col) += distance;
    sums(1, col) += distance * distance;
  });
  world.sum(sums.values());

  Matrix<double> rows(2, share.cols());
  for (Index col = 0; col < share.cols(); ++col) {
    const double shift = sums(0, col) / static_cast<double>(all_rows);
    const double variance = sums(1, col) / static_cast<double>(all_rows) - shift * shift;
    const double deviation = std::sqrt(std::max(variance, 0.0));
    rows(0, col) = origin(0, col) + shift - deviation;
    rows(1, col) = origin(0, col) + shift + deviation;
  }
  return rows;
}

Scaling fit_scaling_to_all(ScaleMode mode, const Dataset& share, Index all_rows,
                           const World& world) {
  if (mode == ScaleMode::automatic) {
    const bool bytes = std::holds_alternative<MatrixView<const std::uint8_t>>(share.features);
    const bool pixels = world.min(bytes || is_pixel_data(share) ? 1 : 0) == 1;
    mode = pixels ? ScaleMode::pixels : ScaleMode::standard;
  }
  if (mode != ScaleMode::standard && mode != ScaleMode::max) {
    return fit_feature_scaling(share, mode);
  }
  const Matrix<double> summary =
      mode == ScaleMode::max ? extreme_row(share, world) : typical_rows(share, all_rows, world);
  return fit_feature_scaling({.features = summary.view()}, mode);
}

/// A rank's part of a batch. Where shares differ by a row, it grows until that row needs no step of
/// its own, which the other ranks would never join.
Index batch_for_share(Index batch, Index all_rows, Index ranks) {
  Index part = (batch + ranks - 1) / ranks;
  while (all_rows % ranks != 0 && (all_rows / ranks) % part == 0) {
    ++part;
  }
  return part;
}

} // namespace

TrainOptions options_for_share(TrainOptions options, const Dataset& share, Index all_rows,
                               const World& world) {
  // Defaults follow from the size of the whole set, for which one repeated row can stand.
  options = resolve(options, share.subset(std::vector<Index>(all_rows, 0)));
  const Scaling scaling = fit_scaling_to_all(options.scale, share, all_rows, world);
  options.scale = ScaleMode::none;
  options.start = initial_network(options, share);
  options.start->feature_scaling = scaling;

  options.batch = batch_for_share(options.batch.value_or(all_rows), all_rows, world.size());
  options.seed += static_cast<std::uint64_t>(world.rank()); // Its own shuffles and dropout masks.
  options.all_reduce = [&world](auto values) { world.sum(values); };
  return options;
}

} // namespace simdnn::mpi
