#pragma once

// A worker is one contestant in a process of its own. It defines `library_version` and `prepare`;
// worker.cpp does the timing and speaks to the harness.

#include <cstddef>
#include <functional>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "simdnn/matrix.hpp"

namespace bench {

using simdnn::Index;
using simdnn::Matrix;

/// Mirrors `Work` in harness/work.py, which explains the fields.
struct Work {
  std::string kind = "gemm";
  std::string variant;
  std::string folder;
  std::string precision = "f32";
  Index m = 0;
  Index n = 0;
  Index k = 0;
  bool transpose_a = false;
  bool transpose_b = false;
  std::vector<Index> sizes;
  std::string activation = "relu";
  std::string optimizer = "sgd";
  double rate = 0.01;
  Index batch = 0;
  Index epochs = 1;
  double dropout = 0;
  double l2 = 0;
  bool regress = false;
  bool pixels = false;
};

struct Job {
  /// The work that is timed.
  std::function<void()> run;
  /// What it has computed, to check one contestant against another.
  std::function<std::vector<double>()> output;
  /// Set-up that a user would wait for, in seconds, and one core's ceiling. 0: not measured.
  double prepare_seconds = 0;
  double peak_gflops = 0;
};

std::string library_version();
Job prepare(const Work& work);

void read_exactly(const std::string& path, std::span<std::byte> bytes);

/// An array that the harness wrote. A worker run by hand has no folder, and makes up the values.
template <class T>
Matrix<T> input(const Work& work, const std::string& name, Index rows, Index cols) {
  Matrix<T> matrix(rows, cols);
  if (!work.folder.empty()) {
    read_exactly(work.folder + "/" + name, std::as_writable_bytes(matrix.values()));
  } else if constexpr (std::is_floating_point_v<T>) {
    std::minstd_rand generator(static_cast<unsigned>(rows + cols));
    std::uniform_real_distribution<T> distribution(-0.1F, 0.1F);
    for (T& value : matrix.values()) {
      value = distribution(generator);
    }
  }
  return matrix;
}

/// A job that calls `run` and whose output is `result`, which it keeps alive.
template <class T, class Run>
Job job_writing(std::shared_ptr<Matrix<T>> result, Run run) {
  return {run, [result] {
            return std::vector<double>(result->values().begin(), result->values().end());
          }};
}

/// Calls `make` with a zero of the work's element type.
template <class Make>
Job in_precision(const Work& work, const Make& make) {
  return work.precision == "f64" ? make(0.0) : make(0.0F);
}

} // namespace bench
