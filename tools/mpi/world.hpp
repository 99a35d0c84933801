#pragma once

#include <span>
#include <variant>

#include "simdnn/matrix.hpp"

namespace simdnn::mpi {

/// The processes of the job. Every rank must make the same calls in the same order. MPI itself
/// ends the job if one fails.
class World {
public:
  World(int& argc, char**& argv);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// The one rank that reports and saves.
  bool leads() const { return rank_ == 0; }

  /// Each replaces its values with their sum, maximum or minimum over the ranks.
  void sum(std::variant<std::span<float>, std::span<double>> values) const;
  void max(std::span<double> values) const;
  Index min(Index value) const;

  /// Ends every rank, since the others would wait for this one for ever.
  [[noreturn]] void abort() const;

private:
  int rank_ = 0;
  int size_ = 1;
};

} // namespace simdnn::mpi
