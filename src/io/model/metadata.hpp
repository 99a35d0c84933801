#pragma once

#include <string>

#include "io/model/safetensors.hpp"
#include "simdnn/io/model_file.hpp"

/// All of a saved model but its layers, as the strings that docs/model-format.md describes.
namespace simdnn::io {

Metadata write_metadata(const SavedModel& model);

/// False for a file that some other program wrote.
bool is_own(const Metadata& metadata);

/// A model without layers. Throws for a format newer than this release.
SavedModel read_metadata(const Metadata& metadata, const std::string& name);

} // namespace simdnn::io
