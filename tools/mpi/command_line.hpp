#pragma once

#include <string>
#include <variant>

#include "simdnn/train_options.hpp"

namespace simdnn::mpi {

struct Job {
  std::string data;
  std::string model;
  bool force = false;
  int threads = 0;
  TrainOptions training;
};

struct Help {
  std::string text;
};

/// Throws `cli::UsageError`.
std::variant<Job, Help> parse_command_line(int argc, const char* const* argv);

} // namespace simdnn::mpi
