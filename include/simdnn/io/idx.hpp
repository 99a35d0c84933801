#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "simdnn/context.hpp"
#include "simdnn/io/error.hpp"
#include "simdnn/io/samples.hpp"

namespace simdnn::io {

/// Images, one to a row, as bytes, floats or doubles as the files have them.
struct IdxData {
  Samples train;
  Samples test;
  /// The labels that occur, in numerical order. `Samples::labels` count into this.
  std::vector<std::string> classes;
  ImageShape image;
  /// How many images the training file has.
  Index train_rows = 0;
};

/// Reads the four MNIST-style files in a folder, gzipped or not.
IdxData read_idx(const std::filesystem::path& folder, const Context& context = default_context());

/// For data-parallel training: the rows i with i % count == index.
struct Share {
  Index index = 0;
  Index count = 1;
};

/// The same, but holds only a share of the training rows, at any time. `classes` and `train_rows`
/// describe the whole set.
IdxData read_idx(const std::filesystem::path& folder, Share share,
                 const Context& context = default_context());

/// Reads the `t10k` pair alone, for a model with these classes; `train` stays empty. With no
/// classes the labels are not read, and their file need not exist.
IdxData read_idx_test(const std::filesystem::path& folder, std::span<const std::string> classes);

} // namespace simdnn::io
