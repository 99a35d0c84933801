#include "simdnn/io/model_file.hpp"

#include <array>
#include <bit>
#include <clocale>
#include <locale>

#include "io/folder.hpp"
#include "io/tables.hpp"

namespace simdnn::test {
namespace {

const std::filesystem::path kept_models = SIMDNN_KEPT_MODELS;

Layer layer(Index outputs, const std::vector<double>& weights, const std::vector<double>& bias) {
  return {Matrix<double>(MatrixView(weights.data(), outputs, std::ssize(weights) / outputs)), bias};
}

/// What models/version-1.safetensors holds. Neither may ever change.
io::SavedModel version_1() {
  return {.network = {.layers = {layer(2, {0.5, -1, 0.25, 2, 0.125, -0.75}, {0.5, -0.25}),
                                 layer(2, {1, -2, -0.5, 1.5}, {0, 0.375})},
                      .activation = Activation::tanh,
                      .feature_scaling = {{1700000000.1, 0, 0}, {1.0 / 3, 1, 1}}},
          .encoding = {.inputs = {{.name = "time", .fill = 1700000000.1},
                                  {.name = "caf\u00E9",
                                   .categorical = true,
                                   .categories = {"", "\"au lait\""}}},
                       .label = "kind",
                       .classes = {"<b>", "=1+1"},
                       .weight = "w",
                       .columns = {"id", "time", "caf\u00E9", "w", "kind"},
                       .has_header = true,
                       .missing = {"-999"},
                       .exact_text = true},
          .image = io::ImageShape{1, 3},
          .fingerprint = "12-34"};
}

template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string framed(const std::string& header, const std::string& data) {
  return raw<std::uint64_t>({header.size()}) + header + data;
}

struct Entry {
  std::string name;
  std::string shape;
  std::string bytes;
  std::string type = "F32";
};

std::string state_dict(const std::vector<Entry>& entries) {
  std::string header = R"({"__metadata__":{"format":"pt"})";
  std::string data;
  for (const Entry& entry : entries) {
    header += ",\"" + entry.name + R"(":{"dtype":")" + entry.type + R"(","shape":[)" + entry.shape +
              R"(],"data_offsets":[)" + std::to_string(data.size()) + ",";
    data += entry.bytes;
    header += std::to_string(data.size()) + "]}";
  }
  return framed(header + "}", data);
}

std::string failure(const std::string& bytes) {
  return message_of<io::Error>(
      [&] { io::parse_model(bytes, "m", {.activation = Activation::relu}); });
}

/// The version-1 file with one stretch of its header changed.
std::string edited(const std::string& from, const std::string& to) {
  const std::string bytes = io::serialize_model(version_1());
  const std::size_t data = bytes.size() - 14 * sizeof(float);
  std::string header = bytes.substr(8, data - 8);
  return framed(header.replace(header.find(from), from.size(), to), bytes.substr(data));
}

TEST_CASE("a model saved in version 1 of the format loads") {
  CHECK(io::load_model(kept_models / "version-1.safetensors") == version_1());
}

TEST_CASE("a saved model loads as it was") {
  const Folder folder;
  io::save_model(folder.path() / "m", version_1());
  CHECK(io::load_model(folder.path() / "m") == version_1());

  const io::SavedModel regressor = {.network = {.layers = {layer(1, {0.1, 1e300}, {-0.2})},
                                                .activation = Activation::gelu,
                                                .task = Task::regress,
                                                .precision = Precision::f64,
                                                .target_scaling = {{2e5}, {1e-5}}},
                                    .encoding = {.task = Task::regress}};
  CHECK(io::parse_model(io::serialize_model(regressor), "m") == regressor);
}

TEST_CASE("tensors are F32, and named as in a PyTorch Sequential") {
  io::SavedModel model = version_1();
  for (const Precision precision : {Precision::f32, Precision::bf16}) {
    model.network.precision = precision;
    const std::string bytes = io::serialize_model(model);
    CHECK(contains(bytes, R"("0.weight":{"data_offsets":[0,24],"dtype":"F32","shape":[2,3]})"));
    CHECK(contains(bytes, R"("2.bias":{"data_offsets":[48,56],"dtype":"F32","shape":[2]})"));
    CHECK(bytes.ends_with(raw<float>({0, 0.375})));
    CHECK(io::parse_model(bytes, "m").network.precision == precision);
  }
}

TEST_CASE("a decimal-comma locale changes no byte and no value") {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::string bytes = io::serialize_model(version_1());
  const std::locale earlier = std::locale::global({std::locale::classic(), new Comma});
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) {
    MESSAGE("de_DE.UTF-8 is not installed: only the C++ locale has a decimal comma");
  }
  CHECK(io::serialize_model(version_1()) == bytes);
  CHECK(io::parse_model(bytes, "m") == version_1());
  CHECK(load("x,y\n1.5e0,p\n2.25,q\n").rows() == Rows{{1.5, 0}, {2.25, 1}});
  std::locale::global(earlier);
}

TEST_CASE("a broken model is not saved") {
  const Folder folder;
  io::SavedModel model = version_1();
  SUBCASE("NaN") {
    model.network.layers[0].bias[0] = std::numeric_limits<double>::quiet_NaN();
  }
  SUBCASE("too large for a float") {
    model.network.layers[0].bias[0] = 1e300;
  }
  SUBCASE("a class too few") {
    model.encoding.classes.pop_back();
  }
  SUBCASE("a name that is not UTF-8") {
    model.encoding.label = "caf\xE9";
  }
  CHECK_THROWS_AS(io::save_model(folder.path() / "m", model), std::invalid_argument);
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a state dict loads in natural order, from every real type") {
  const std::string bytes =
      state_dict({{"net.fc10.weight", "2,1", raw<double>({0.1, 2}), "F64"},
                  {"net.fc2.weight", "1,3", raw<std::uint16_t>({0x3E00, 0xC000, 1}), "F16"},
                  {"net.fc2.bias", "1", raw<std::uint16_t>({0xBF40}), "BF16"}});
  const io::SavedModel model = io::parse_model(bytes, "m", {.activation = Activation::gelu});
  CHECK(model.network ==
        Network{.layers = {layer(1, {1.5, -2, 0x1p-24}, {-0.75}), layer(2, {0.1, 2}, {0, 0})},
                .activation = Activation::gelu,
                .precision = Precision::f64});
  CHECK(model.imported);
  CHECK(model.encoding.classes == Names{"0", "1"});
  CHECK(contains(message_of<io::Error>([&] { io::parse_model(bytes, "m"); }), "--activation"));
}

TEST_CASE("a state dict with one output regresses, or gives the logit of two classes") {
  const std::string bytes =
      state_dict({{"weight", "1,2", raw<float>({1, 2})}, {"bias", "1", raw<float>({3})}});
  CHECK(io::parse_model(bytes, "m").network.task == Task::regress);
  CHECK(io::parse_model(bytes, "m", {.task = Task::classify}).network.layers[0] ==
        layer(2, {0, 0, 1, 2}, {0, 3}));
}

TEST_CASE("other layers and odd tensors are refused by name") {
  const std::string two = raw<float>({1, 2});
  const Entry linear = {"a.weight", "2,1", two};
  CHECK(contains(failure(state_dict({linear,
                                     {"conv.weight", "2,1,1", two},
                                     {"norm.weight", "2", two},
                                     {"bn.num_batches_tracked", "", two, "I64"}})),
                 "these are something else: bn, conv, norm"));
  CHECK(contains(failure(state_dict({linear, {"b.weight", "2,1", two}})),
                 R"(layer "b": it takes 1 input, but "a")"));
  CHECK(contains(failure(state_dict({linear, {"a.bias", "1", raw<float>({1})}})),
                 "bias of length 1"));
  CHECK(contains(failure(state_dict({{"a.weight", "2,1", two, "I32"}})), "its type is \"I32\""));
  CHECK(contains(failure(state_dict({{"a.weight", "1,1", raw<std::uint16_t>({0x7C00}), "F16"}})),
                 "not finite"));
  CHECK(contains(failure(state_dict({{"a.weight", "0,7", ""}})), "no weights"));
  CHECK(contains(failure(state_dict({})), "no layers"));
}

TEST_CASE("a model cut off at any length is refused") {
  const std::string bytes = io::serialize_model(version_1());
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    CHECK(contains(failure(bytes.substr(0, length)), length > 8 ? "cut off" : "not a safetensors"));
  }
}

TEST_CASE("every size, offset and field of a model file is checked") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"PK\x03\x04 and a pickle", "a torch.save file"},
      {raw<std::uint64_t>({UINT64_MAX}) + "{}", "the limit is"},
      {framed("{nonsense}", ""), "not valid JSON"},
      {framed("{\"a\":" + std::string(100000, '['), ""), "nested too deeply"},
      {framed("{\"a\":[" + repeated("0,", 5000001) + "0]}", ""), "limit of 5000000 values"},
      {io::serialize_model(version_1()) + "x", "belong to no tensor"},
      {edited("[24,32]", "[16,24]"), "overlap"},
      {edited("[0,24]", "[24,0]"), "do not agree"},
      {edited("[0,24]", "[-1,23]"), "not a whole number"},
      {edited("[2,3]", "[2,4]"), "do not agree"},
      {edited("[2,3]", "[4294967296,4294967296]"), "limit of 1000000000 parameters"},
      {edited("\"dtype\"", "\"type\""), "damaged"},
      {edited("format\":\"1", "format\":\"2"), "format version \"2\""},
      {edited("tanh", "swish"), "activation \"swish\" is unknown"},
      {edited(R"(\"<b>\",)", ""), "class names do not match"},
      {edited(R"([\"\",)", "["), "columns do not match"},
      {edited(R"(\"height\":1)", R"(\"height\":0)"), "image shape"},
      {edited(",1.0,1.0]", "]"), "scaling"},
  };
  for (const auto& [bytes, cause] : cases) {
    CHECK(contains(failure(bytes), cause));
  }
}

} // namespace
} // namespace simdnn::test
