#pragma once

#include <string>
#include <vector>

#include "io/model/safetensors.hpp"
#include "simdnn/network.hpp"

/// Layers to and from the tensors of a PyTorch state dict.
namespace simdnn::io {

/// "0.weight", "0.bias", "2.weight" and so on. They point into `layers`.
std::vector<NamedValues> name_tensors(const std::vector<Layer>& layers);

/// Takes Linear layers with any names, in natural order, and refuses other tensors by name.
std::vector<Layer> read_layers(const TensorFile& file, const std::string& name);

} // namespace simdnn::io
