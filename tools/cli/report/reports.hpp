#pragma once

#include <vector>

#include "experiment.hpp"
#include "run.hpp"
#include "run_folder.hpp"
#include "sweep.hpp"

// Each gives report.html and its figures.
namespace simdnn::cli {

std::vector<RunFile> run_report(const Run& run, const TrainOptions& options, const Job& job);
std::vector<RunFile> sweep_report(const Sweep& sweep, const Job& job);

} // namespace simdnn::cli
