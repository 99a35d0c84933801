#include "io/model/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "io/bytes.hpp"
#include "io/model/json.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr const char* metadata_key = "__metadata__";
constexpr std::size_t length_bytes = sizeof(std::uint64_t);

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
void append(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

double from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 0x1F;
  const int fraction = bits & 0x3FF;
  if (exponent == 0x1F) {
    return std::numeric_limits<double>::quiet_NaN(); // Or an infinity: neither is a weight.
  }
  const double size = std::ldexp(fraction + (exponent > 0 ? 0x400 : 0), std::max(exponent, 1) - 25);
  return bits >= 0x8000 ? -size : size;
}

struct RealType {
  std::string_view name;
  Index size;
  double (*read)(const char*);
};

constexpr std::array real_types = {
    RealType{"F64", 8, [](const char* at) { return load<double>(at); }},
    RealType{"F32", 4, [](const char* at) -> double { return load<float>(at); }},
    RealType{"F16", 2, [](const char* at) { return from_half(load<std::uint16_t>(at)); }},
    RealType{"BF16", 2,
             [](const char* at) -> double {
               return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(at)} << 16U);
             }},
};

const RealType* find_real_type(std::string_view name) {
  const auto* found =
      std::ranges::find_if(real_types, [&](const RealType& type) { return type.name == name; });
  return found == real_types.end() ? nullptr : found;
}

std::string_view find_header(std::string_view bytes, const std::string& name) {
  if (bytes.size() <= length_bytes || bytes[length_bytes] != '{') {
    const auto format = foreign_format(bytes);
    fail(name, "it is not a safetensors file" + (format ? " but " + *format : ""));
  }
  const auto length = load<std::uint64_t>(bytes.data());
  if (length > limits::header_bytes) {
    fail(name, "its header would be " + size_text(static_cast<double>(length)) +
                   " long; the limit is " + size_text(limits::header_bytes));
  }
  if (length > bytes.size() - length_bytes) {
    fail(name, "it is cut off within its header");
  }
  return bytes.substr(length_bytes, length);
}

/// Adds the tensor's elements to `total`.
Tensor read_tensor(const Json& entry, std::string_view data, double& total,
                   const std::string& where) {
  Tensor tensor{.type = entry.at("dtype").get<std::string>(), .shape = {}, .bytes = {}};
  double elements = 1; // In double, where a product cannot wrap round.
  for (const Json& size : entry.at("shape").get_ref<const Json::array_t&>()) {
    tensor.shape.push_back(to_size(size, where));
    elements = std::min(elements * static_cast<double>(tensor.shape.back()), 1e30);
  }
  total += elements;
  if (total > limits::parameters) {
    fail(where, "the model has more than the limit of " + std::to_string(limits::parameters) +
                    " parameters");
  }
  const Index begin = to_size(entry.at("data_offsets").at(0), where);
  const Index end = to_size(entry.at("data_offsets").at(1), where);
  const RealType* type = find_real_type(tensor.type);
  if (begin > end ||
      (type != nullptr && end - begin != static_cast<Index>(elements) * type->size)) {
    fail(where, "its offsets do not agree with its shape");
  }
  if (end > std::ssize(data)) {
    fail(where, "the file is cut off: the tensor ends at byte " + std::to_string(end) +
                    " of data, of which there are " + std::to_string(data.size()));
  }
  tensor.bytes = data.substr(begin, end - begin);
  return tensor;
}

/// Tensors that shared bytes could make a small file unfold into a huge model.
void check_tiling(const TensorFile& file, std::string_view data, const std::string& name) {
  std::vector<std::pair<const char*, std::size_t>> spans;
  for (const auto& [key, tensor] : file.tensors) {
    spans.emplace_back(tensor.bytes.data(), tensor.bytes.size());
  }
  spans.emplace_back(data.data() + data.size(), 0);
  std::ranges::sort(spans);
  const char* next = data.data();
  for (const auto& [start, size] : spans) {
    if (start != next) {
      fail(name, start < next ? "its tensors overlap" : "it has bytes that belong to no tensor");
    }
    next += size;
  }
}

} // namespace

bool Tensor::is_real() const {
  return find_real_type(type) != nullptr;
}

std::vector<double> Tensor::values() const {
  const RealType& real = *find_real_type(type);
  std::vector<double> values(std::ssize(bytes) / real.size);
  for (Index i = 0; i < std::ssize(values); ++i) {
    values[i] = real.read(&bytes[i * real.size]);
  }
  return values;
}

TensorFile parse_safetensors(std::string_view bytes, const std::string& name) {
  const std::string_view header = find_header(bytes, name);
  const std::string_view data = bytes.substr(length_bytes + header.size());
  const Json json = parse_json(header, name);
  TensorFile file;
  double parameters = 0;
  checking_json(name, [&] {
    for (const auto& [key, entry] : json.get_ref<const Json::object_t&>()) {
      if (key != metadata_key) {
        file.tensors[key] = read_tensor(entry, data, parameters, name + ", tensor " + quote(key));
      } else if (!entry.is_null()) {
        file.metadata = entry.get<Metadata>();
      }
    }
  });
  check_tiling(file, data, name);
  return file;
}

std::string serialize_safetensors(const Metadata& metadata, std::span<const NamedValues> tensors,
                                  bool doubles) {
  Json json = {{metadata_key, metadata}};
  std::size_t offset = 0;
  for (const NamedValues& tensor : tensors) {
    const std::size_t end = offset + tensor.values.size() * (doubles ? 8 : 4);
    json[tensor.name] = {{"dtype", doubles ? "F64" : "F32"},
                         {"shape", tensor.shape},
                         {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string header = json.dump();
  header.resize((header.size() + 7) / 8 * 8, ' '); // Aligns the tensors for readers that map them.
  if (header.size() > limits::header_bytes) {
    throw Error("the model's header is larger than the limit of " +
                size_text(limits::header_bytes));
  }

  std::string bytes;
  bytes.reserve(length_bytes + header.size() + offset);
  append<std::uint64_t>(bytes, header.size());
  bytes += header;
  for (const NamedValues& tensor : tensors) {
    for (const double value : tensor.values) {
      if (doubles) {
        append(bytes, value);
      } else if (std::abs(value) <= std::numeric_limits<float>::max()) {
        append(bytes, static_cast<float>(value));
      } else {
        throw std::invalid_argument(tensor.name + " has a value too large for a float");
      }
    }
  }
  return bytes;
}

} // namespace simdnn::io
