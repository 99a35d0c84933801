#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "experiment.hpp"
#include "simdnn/trainer.hpp"

namespace simdnn::cli {

/// One combination with one seed. A score is the accuracy or, for regression, R².
struct Trial {
  std::uint64_t seed = 0;
  /// Why it has no result, or empty.
  std::string failure = "interrupted";
  std::vector<Epoch> history = {};
  std::optional<double> validation_loss = {};
  std::optional<double> validation_score = {};
  std::optional<double> test_score = {};
};

struct Spread {
  double mean = 0;
  /// Of the sample; unset for one value.
  std::optional<double> deviation = {};
};

struct Combination {
  /// The settings that vary: "hidden 8, lr 0.1".
  std::string name;
  /// Resolved, with the first seed.
  TrainOptions options;
  Index parameters = 0;
  std::vector<Trial> trials = {};

  /// Over the trials that have this value.
  std::optional<Spread> spread(std::optional<double> Trial::* value) const;
  Index failures() const;
  bool has_result() const { return failures() < std::ssize(trials); }
};

struct Sweep {
  std::vector<Combination> combinations;
  /// Best first. False if there are no validation rows: then they are in the order given.
  bool ranked = false;
  double seconds = 0;
};

/// Crosses the values given for each setting.
Sweep plan_sweep(const Job& job);

/// Runs every trial, in parallel, and ranks the combinations. Divergence and Ctrl-C fail only the
/// trials that they meet.
void run_sweep(Sweep& sweep, const Job& job);

} // namespace simdnn::cli
