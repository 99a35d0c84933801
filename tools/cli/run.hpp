#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment.hpp"
#include "simdnn/metrics.hpp"
#include "simdnn/trainer.hpp"

namespace simdnn::cli {

/// One network, trained and scored.
struct Run {
  Network network;
  std::vector<Epoch> history;
  Index kept_epoch = 0;
  StopReason stop = StopReason::finished;
  /// Preparing the data and training, without the final scoring.
  double seconds = 0;
  std::optional<Metrics> validation = {};
  std::optional<Metrics> test = {};
};

/// Stops after the epoch in which Ctrl-C comes. `watch` sees each epoch.
Run train_and_score(const Job& job, const TrainOptions& options,
                    const std::function<void(const Epoch&)>& watch);

/// A sentence on how training ended, and which weights were kept.
std::string describe_ending(const Run& run);

} // namespace simdnn::cli
