#include "simdnn/io/idx.hpp"

#include <array>
#include <set>
#include <unordered_map>

#include "io/bytes.hpp"
#include "io/idx_file.hpp"
#include "io/parallel.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

namespace fs = std::filesystem;

/// Some mirrors and unpacking tools put a dot before "idx".
fs::path find_file(const fs::path& folder, const std::string& stem, const std::string& ending) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) {
    fail(folder.string(), "there is no such folder");
  }
  for (const std::string& rest :
       {"-" + ending, "." + ending, "-" + ending + ".gz", "." + ending + ".gz"}) {
    if (fs::path path = folder / (stem + rest); fs::is_regular_file(path, ignored)) {
      return path;
    }
  }
  fail(folder.string(), "the folder has no " + stem + "-" + ending + ", with or without .gz");
}

/// A file of images and, if wanted, the file of their labels.
struct Pair {
  fs::path image_file;
  fs::path label_file;
  Share share;
  IdxImages images;
  std::vector<std::int32_t> labels;

  Pair(const fs::path& folder, const std::string& part, bool labelled)
      : image_file(find_file(folder, part + "-images", "idx3-ubyte")),
        label_file(labelled ? find_file(folder, part + "-labels", "idx1-ubyte") : fs::path()) {}

  void read(Share wanted) {
    share = wanted;
    images = within_memory(image_file.string(), [&] { return read_idx_images(image_file, share); });
    if (label_file.empty()) {
      return;
    }
    labels = within_memory(label_file.string(), [&] { return read_idx_labels(label_file); });
    if (std::ssize(labels) != images.count) {
      fail(label_file.string(), "it has " + count_of(std::ssize(labels), "label") + ", but " +
                                    image_file.filename().string() + " has " +
                                    count_of(images.count, "image"));
    }
  }

  Samples to_samples(std::span<const std::string> classes) && {
    std::unordered_map<std::string, std::int32_t> index;
    for (std::int32_t i = 0; i < std::ssize(classes); ++i) {
      index.emplace(classes[i], i);
    }
    Samples samples;
    for (Index row = share.index; row < std::ssize(labels); row += share.count) {
      const std::int32_t label = labels[row];
      const auto found = index.find(std::to_string(label));
      if (found == index.end()) {
        fail(label_file.string(), "label " + std::to_string(label) +
                                      " is none of the training classes: " + list_of(classes));
      }
      samples.labels.push_back(found->second);
    }
    samples.features = std::move(images.pixels);
    samples.classes = std::ssize(classes);
    return samples;
  }
};

std::vector<std::string> classes_of(const Pair& train) {
  std::set<std::int32_t> labels;
  for (const std::int32_t label : train.labels) {
    labels.insert(label);
    if (std::ssize(labels) > limits::classes) {
      fail(train.label_file.string(),
           "it has more than the limit of " + std::to_string(limits::classes) + " classes");
    }
  }
  if (labels.size() < 2) {
    fail(train.label_file.string(), "it has only one class, so there is nothing to learn");
  }
  std::vector<std::string> classes;
  classes.reserve(labels.size());
  for (const std::int32_t label : labels) {
    classes.push_back(std::to_string(label));
  }
  return classes;
}

std::string shape_text(ImageShape shape) {
  return std::to_string(shape.height) + " x " + std::to_string(shape.width);
}

} // namespace

IdxData read_idx(const fs::path& folder, const Context& context) {
  return read_idx(folder, Share{}, context);
}

IdxData read_idx(const fs::path& folder, Share share, const Context& context) {
  if (share.index < 0 || share.index >= share.count) {
    throw std::invalid_argument("read_idx: the share's index must lie in [0, count)");
  }
  std::array pairs = {Pair(folder, "train", true), Pair(folder, "t10k", true)};
  run_all(context, std::ssize(pairs), [&](Index i) { pairs[i].read(i == 0 ? share : Share{}); });
  auto& [train, test] = pairs;
  if (test.images.shape != train.images.shape) {
    fail(test.image_file.string(), "its images are " + shape_text(test.images.shape) +
                                       ", but the training images are " +
                                       shape_text(train.images.shape));
  }
  if (test.images.pixels.index() != train.images.pixels.index()) {
    fail(test.image_file.string(), "its pixels have another type than the training images'");
  }
  IdxData data;
  data.classes = classes_of(train);
  data.image = train.images.shape;
  data.train_rows = train.images.count;
  data.train = std::move(train).to_samples(data.classes);
  data.test = std::move(test).to_samples(data.classes);
  return data;
}

IdxData read_idx_test(const fs::path& folder, std::span<const std::string> classes) {
  Pair test(folder, "t10k", !classes.empty());
  test.read({});
  IdxData data;
  data.classes.assign(classes.begin(), classes.end());
  data.image = test.images.shape;
  data.test = std::move(test).to_samples(classes);
  return data;
}

} // namespace simdnn::io
