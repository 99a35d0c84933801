#pragma once

#include <string>

#include "sweep.hpp"
#include "text.hpp"

// A sweep's results in words, for the terminal and the report.
namespace simdnn::cli {

/// A row for each combination, with mean ± deviation over its seeds.
TextTable sweep_table(const Sweep& sweep, const Experiment& experiment);

/// How to read that table.
std::string describe_ranking(const Sweep& sweep, Task task);

} // namespace simdnn::cli
