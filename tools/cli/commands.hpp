#pragma once

#include "arguments.hpp"

// Each throws `UsageError` for a wrong command, and another exception for bad data or a failed run.
namespace simdnn::cli::commands {

void train(const Arguments& args);
void eval(const Arguments& args);
void predict(const Arguments& args);
void check(const Arguments& args);
void sweep(const Arguments& args);
void info(const Arguments& args);

} // namespace simdnn::cli::commands
