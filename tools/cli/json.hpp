#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiment.hpp"
#include "run.hpp"
#include "run_folder.hpp"
#include "sweep.hpp"

namespace simdnn::cli {

/// As "test" in metrics.json.
std::string metrics_json(const Metrics& metrics, Task task,
                         const std::vector<std::string>& classes);

/// metrics.json. It lists itself and `files` as the run's own.
std::string run_json(const Run& run, const TrainOptions& options, const Job& job,
                     const std::vector<RunFile>& files);
std::string sweep_json(const Sweep& sweep, const Job& job, const std::vector<RunFile>& files);

/// That list, or nothing if this is not a metrics.json of simdnn's.
std::vector<std::string> files_listed_in(const std::filesystem::path& path);

} // namespace simdnn::cli
