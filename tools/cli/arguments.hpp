#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simdnn/io/encoding.hpp"
#include "simdnn/io/table.hpp"
#include "simdnn/train_options.hpp"

namespace simdnn::cli {

enum class Command { train, eval, predict, check, sweep, info };

/// Which rows are held out. At most one of the three ways to name test rows is set.
struct SplitArguments {
  std::optional<std::string> test_file;
  std::optional<double> test_fraction;
  std::optional<Index> test_rows;
  std::optional<double> validation;
  std::optional<std::uint64_t> seed;
};

/// What the user asked for. Each value has been checked on its own.
struct Arguments {
  Command command = Command::info;
  std::string data;
  /// MODEL, or `--from`.
  std::optional<std::string> model;
  int threads = 0;

  io::TableOptions table;
  io::ColumnOptions columns;
  SplitArguments split;
  /// The options for the table, its columns and its test rows, as they were typed.
  std::vector<std::string> table_words;

  /// With the last value given for each setting.
  TrainOptions training;
  /// All values given, by the name of their `Setting`. Only a sweep has several.
  std::map<std::string, std::vector<std::string>, std::less<>> given;
  Index seeds = 3;

  std::optional<std::string> out;
  bool force = false;
  bool json = false;
  bool probabilities = false;
};

/// Throws `UsageError`. Returns nothing after answering `--help` or `--version`.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

} // namespace simdnn::cli
