#pragma once

#include <string>
#include <vector>

#include "experiment.hpp"
#include "simdnn/train_options.hpp"

// From what the user asked for to the exact options of a run, and back to words.
namespace simdnn::cli {

/// Fills in every default. Throws `UsageError` for options that contradict each other.
TrainOptions plan(TrainOptions options, const Job& job);

/// "4-8-3".
std::string layer_sizes(const TrainOptions& options, const Experiment& experiment);

io::Note describe_scaling(const TrainOptions& options, const Experiment& experiment);
io::Note describe_network(const TrainOptions& options, const Experiment& experiment);
io::Note describe_training(const TrainOptions& options, const Experiment& experiment);
/// Says so if bf16 is asked for and the CPU lacks it.
std::vector<io::Note> describe_precision(Precision precision, const Context& context);

/// The `simdnn train` command that repeats a run, whatever the defaults become.
std::string train_command(const TrainOptions& options, const Job& job);
std::string sweep_command(const Job& job);

} // namespace simdnn::cli
