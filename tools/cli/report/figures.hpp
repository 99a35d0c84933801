#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "experiment.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"
#include "simdnn/metrics.hpp"
#include "simdnn/trainer.hpp"

// What the reports draw from a run's results.
namespace simdnn::cli {

/// One value of each epoch, such as `&Epoch::loss`.
template <class Value>
Series curve(std::string name, const std::vector<Epoch>& history, Value Epoch::* member) {
  Series series{std::move(name), {}};
  for (const Epoch& epoch : history) {
    if (const std::optional<double> value = epoch.*member; value && std::isfinite(*value)) {
      series.points.push_back({static_cast<double>(epoch.number), *value});
    }
  }
  return series;
}

Markup confusion_figure(Page& page, const Metrics& metrics,
                        const std::vector<std::string>& classes);
Markup predictions_figure(Page& page, const Network& network, const Dataset& data, const Job& job);
Markup weights_figure(Page& page, const Network& network, const Experiment& experiment);

} // namespace simdnn::cli
