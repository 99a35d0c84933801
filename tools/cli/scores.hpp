#pragma once

#include <string>
#include <vector>

#include "simdnn/metrics.hpp"
#include "text.hpp"

// Metrics in words, for the terminal and the report.
namespace simdnn::cli {

struct Score {
  std::string name;
  std::string value;
};

/// Accuracy and loss, or R², RMSE and MAE.
std::vector<Score> main_scores(const Metrics& metrics, Task task);
TextTable per_class_table(const Metrics& metrics, const std::vector<std::string>& classes);
/// A sentence on the largest entry off the confusion matrix's diagonal.
std::string worst_confusion(const Metrics& metrics, const std::vector<std::string>& classes);

/// All of these for the terminal. `heading` names the rows that were scored.
std::string score_summary(const std::string& heading, const Metrics& metrics, Task task,
                          const std::vector<std::string>& classes);

} // namespace simdnn::cli
