#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "simdnn/io/idx.hpp"

namespace simdnn::io {

struct IdxImages {
  decltype(Samples::features) pixels;
  Index count = 0; ///< In the file, not in the share.
  ImageShape shape;
};

IdxImages read_idx_images(const std::filesystem::path& path, Share share);
std::vector<std::int32_t> read_idx_labels(const std::filesystem::path& path);

} // namespace simdnn::io
