#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "simdnn/train_options.hpp"

namespace simdnn::cli {

/// Empty where the setting plays no part in a run.
using SettingValue = std::variant<std::monostate, std::string, double, Index, std::vector<Index>>;

/// A training option. Its one entry in `settings()` serves the parser, the help, sweeps,
/// metrics.json, the report and the command that repeats a run.
struct Setting {
  std::string_view name;
  std::string_view placeholder;
  std::string_view help;
  /// Throws `UsageError`.
  void (*read)(std::string_view text, TrainOptions& options);
  /// From resolved options.
  SettingValue (*value)(const TrainOptions& options);
};

std::span<const Setting> settings();

/// The text that `Setting::read` turns back into this value.
std::string to_string(const SettingValue& value);

Activation read_activation(std::string_view text);

} // namespace simdnn::cli
