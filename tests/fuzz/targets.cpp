#include "fuzz/targets.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "io/folder.hpp"
#include "simdnn/io/idx.hpp"
#include "simdnn/io/model_file.hpp"

namespace simdnn::fuzz {
namespace {

using namespace simdnn::io;

void expect(bool condition, const char* invariant) {
  if (!condition) {
    throw std::logic_error(invariant);
  }
}

template <class Read>
bool accepts(const Read& read) {
  try {
    read();
    return true;
  } catch (const Error&) {
    return false;
  }
}

const Context& one_thread() {
  static const Context context({.threads = 1});
  return context;
}

void check_samples(const Samples& samples) {
  validate(samples.dataset());
  std::visit(
      [](const auto& features) {
        expect(std::ranges::all_of(features.values(),
                                   [](double value) { return std::isfinite(value); }),
               "features are finite");
      },
      samples.features);
}

/// The length picks the options, so that a seed stays an ordinary file.
TableOptions table_options(std::size_t length) {
  switch (length % 16) {
  case 0:
    return {.header = true};
  case 1:
    return {.delimiter = ' ', .header = false};
  case 2:
    return {.delimiter = ',', .decimal = ',', .skip_lines = 1};
  case 3:
    return {.encoding = "windows-1252", .missing = {"-999", "x"}};
  default:
    return {};
  }
}

void train_on(std::string_view bytes) {
  const TableOptions options = table_options(bytes.size());
  const Table table = parse_table(bytes, "table", options, one_thread());
  SavedModel model{.network = {}, .encoding = choose_columns(table).encoding};
  Encoding& encoding = model.encoding;
  const Samples labels = encode_labels(table, encoding);
  fit(encoding, table, labels.dataset());
  const Samples samples = encode(table, encoding, Labels::required, one_thread());
  check_samples(samples);
  const Dataset data = samples.dataset();
  expect(data.cols() == std::ssize(encoding.feature_names()), "each feature has a name");

  model.network.task = encoding.task;
  model.network.layers = {
      {Matrix<double>(data.outputs(), data.cols()), std::vector<double>(data.outputs())}};
  expect(parse_model(serialize_model(model), "model") == model, "an encoding survives saving");

  // The later half stands for a file to predict on, which has no header.
  accepts([&] {
    const std::string_view half = bytes.substr(bytes.find_last_of('\n', bytes.size() / 2) + 1);
    const Table other = parse_table(half, "other", options_for(encoding), one_thread());
    encode(other, encoding, Labels::ignored, one_thread());
    encoding.inputs.clear();
    model.imported = true;
    check_samples(
        encode(other, columns_for(model, other).encoding, Labels::required, one_thread()));
  });
}

} // namespace

bool table(std::string_view bytes) {
  return accepts([&] { train_on(bytes); });
}

/// The first byte is the length of the label file. The image file follows that.
bool idx(std::string_view bytes) {
  static const test::Folder folder;
  const std::size_t length = bytes.empty() ? 0 : static_cast<unsigned char>(bytes[0]);
  const auto write = [&](const std::string& name, std::size_t start, std::size_t count) {
    folder.write(name, bytes.substr(std::min(start, bytes.size()), count));
  };
  for (const std::string part : {"train", "t10k"}) {
    write(part + "-labels-idx1-ubyte", 1, length);
    write(part + "-images-idx3-ubyte", 1 + length, std::string_view::npos);
  }
  return accepts([&] {
    const IdxData data = read_idx(folder.path(), Share{0, 2}, one_thread());
    check_samples(data.train);
    check_samples(data.test);
    expect(data.test.dataset().cols() == data.image.height * data.image.width, "images are whole");
  });
}

bool model(std::string_view bytes) {
  return accepts([&] {
    SavedModel model = parse_model(bytes, "model", {.activation = Activation::tanh});
    model.imported = false;
    expect(parse_model(serialize_model(model), "copy") == model, "a model survives saving");
    accepts([&] {
      const Table table =
          parse_table("x,colour,y\n1,red,a\n,blue,b\n", "table", options_for(model.encoding));
      encode(table, columns_for(model, table).encoding, Labels::ignored, one_thread());
    });
  });
}

} // namespace simdnn::fuzz
