#pragma once

#include "runtime/require.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/network.hpp"

namespace simdnn {

/// Throws `std::invalid_argument` unless both are valid, and the network has the set's task, its
/// features and its classes or targets.
inline void require_compatible(const Network& network, const Dataset& data) {
  validate(network);
  validate(data);
  require(network.task == data.task(), "the network's task is to ", name(network.task),
          ", but the data's is to ", name(data.task()));
  require(network.inputs() == data.cols(), "the network takes ", network.inputs(),
          " features, but the data has ", data.cols());
  require(network.outputs() == data.outputs(), "the network has ", network.outputs(),
          " outputs, but the data has ", data.outputs(),
          data.task() == Task::classify ? " classes" : " targets");
}

} // namespace simdnn
