#pragma once

#include <chrono>
#include <string>

#include "simdnn/matrix.hpp"

namespace simdnn::cli {

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A bar that redraws itself if standard error is a terminal; otherwise plain lines, for the first
/// step, the last, and about twenty between. One thread at a time.
class Progress {
public:
  Progress(std::string unit, Index total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Whether this step is worth a `show`. Steps may take only microseconds.
  bool is_due(Index step) const;
  /// Does nothing for a step that is already shown.
  void show(Index step, const std::string& detail);

private:
  std::string unit_;
  Index total_;
  bool on_terminal_;
  Index shown_step_ = 0;
  Stopwatch since_shown_;
};

} // namespace simdnn::cli
