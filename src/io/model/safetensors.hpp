#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simdnn/matrix.hpp"

/// The safetensors container, which knows nothing of networks.
namespace simdnn::io {

using Metadata = std::map<std::string, std::string>;

/// A tensor within a file's bytes.
struct Tensor {
  std::string type;
  std::vector<Index> shape;
  std::string_view bytes;

  /// Whether `values` can read it.
  bool is_real() const;
  std::vector<double> values() const;
};

struct TensorFile {
  Metadata metadata;
  std::map<std::string, Tensor> tensors;
};

/// Checks every size and offset. The tensors point into `bytes`.
TensorFile parse_safetensors(std::string_view bytes, const std::string& name);

struct NamedValues {
  std::string name;
  std::vector<Index> shape;
  std::span<const double> values;
};

/// Writes F64 or F32.
std::string serialize_safetensors(const Metadata& metadata, std::span<const NamedValues> tensors,
                                  bool doubles);

} // namespace simdnn::io
