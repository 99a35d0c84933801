#include "scores.hpp"

namespace simdnn::cli {

std::vector<Score> main_scores(const Metrics& metrics, Task task) {
  if (task == Task::classify) {
    return {{"accuracy", percent(metrics.accuracy, 2)}, {"loss", significant(metrics.loss)}};
  }
  return {{"R²", fixed(metrics.r2, 4)},
          {"RMSE", significant(metrics.rmse)},
          {"MAE", significant(metrics.mae)}};
}

TextTable per_class_table(const Metrics& metrics, const std::vector<std::string>& classes) {
  TextTable table{{"Class", "Precision", "Recall", "F1", "Rows"}};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const ClassMetrics& scores = metrics.per_class[i];
    table.push_back({shortened(classes[i], 40), fixed(scores.precision, 3), fixed(scores.recall, 3),
                     fixed(scores.f1, 3), grouped(scores.support)});
  }
  return table;
}

std::string worst_confusion(const Metrics& metrics, const std::vector<std::string>& classes) {
  Index most = 0;
  std::size_t truth = 0;
  std::size_t guess = 0;
  for (Index row = 0; row < metrics.confusion.rows(); ++row) {
    for (Index col = 0; col < metrics.confusion.cols(); ++col) {
      if (row != col && metrics.confusion(row, col) > most) {
        most = metrics.confusion(row, col);
        truth = static_cast<std::size_t>(row);
        guess = static_cast<std::size_t>(col);
      }
    }
  }
  if (most == 0) {
    return "No row is misclassified.";
  }
  return "Worst confusion: “" + classes[truth] + "” predicted as “" + classes[guess] + "”, in " +
         grouped(most) + " of its " + counted(metrics.per_class[truth].support, "row") + ".";
}

std::string score_summary(const std::string& heading, const Metrics& metrics, Task task,
                          const std::vector<std::string>& classes) {
  constexpr std::size_t most_classes_listed = 30;
  std::vector<std::string> scores;
  for (const Score& score : main_scores(metrics, task)) {
    scores.push_back(score.name + " " + score.value);
  }
  std::string text = heading + ": " + join(scores, ", ") + "\n";
  if (task == Task::classify) {
    text += printable(worst_confusion(metrics, classes)) + "\n";
    if (classes.size() <= most_classes_listed) {
      text += "\n" + aligned(per_class_table(metrics, classes));
    }
  }
  return text;
}

} // namespace simdnn::cli
