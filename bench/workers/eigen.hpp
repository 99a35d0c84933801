#pragma once

// Fixed-size weights live on the heap, where Eigen's limit does not matter.
#define EIGEN_STACK_ALLOCATION_LIMIT 1048576

#include <Eigen/Core>

#include "worker.hpp"

namespace bench {

inline std::string eigen_version() {
  return std::to_string(EIGEN_WORLD_VERSION) + "." + std::to_string(EIGEN_MAJOR_VERSION) + "." +
         std::to_string(EIGEN_MINOR_VERSION) + ", " + Eigen::SimdInstructionSetsInUse();
}

template <class T>
using RowMajor = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

} // namespace bench
