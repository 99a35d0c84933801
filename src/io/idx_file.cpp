#include "io/idx_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

#include "io/source.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
T big_endian(const char* bytes) {
  std::array<char, sizeof(T)> reversed{};
  std::reverse_copy(bytes, bytes + sizeof(T), reversed.begin());
  return std::bit_cast<T>(reversed);
}

/// Calls `visit` with a value of the type that an IDX type code stands for.
template <class Visit>
void visit_type(char code, const std::string& name, const Visit& visit) {
  switch (code) {
  case 0x08:
    return visit(std::uint8_t{});
  case 0x09:
    return visit(std::int8_t{});
  case 0x0B:
    return visit(std::int16_t{});
  case 0x0C:
    return visit(std::int32_t{});
  case 0x0D:
    return visit(float{});
  case 0x0E:
    return visit(double{});
  default:
    fail(name, "it is not an IDX file: its element type is unknown");
  }
}

/// An IDX file, open at its data.
class Array {
public:
  explicit Array(const std::filesystem::path& path) : source_(path) {
    const std::string& name = source_.name();
    std::string start(4, '\0');
    start.resize(source_.read(start));
    if (start.size() < 4 || start[0] != 0 || start[1] != 0 || start[3] == 0) {
      refuse(start);
    }
    type_ = start[2];
    visit_type(type_, name, [&](auto element) { promised_ = sizeof(element); });
    std::string header(std::size_t{4} * static_cast<unsigned char>(start[3]), '\0');
    if (source_.read(header) < header.size()) {
      fail(name, "it is cut off within its header");
    }
    for (std::size_t at = 0; at < header.size(); at += 4) {
      sizes_.push_back(big_endian<std::uint32_t>(&header[at]));
      if (sizes_.back() == 0) {
        fail(name, "it holds no data: a size in its header is 0");
      }
      promised_ = std::min(promised_ * static_cast<double>(sizes_.back()), 1e30);
    }
    // No memory is taken on the header's word alone.
    if (promised_ > static_cast<double>(source_.ample_size())) {
      check_size(Source(path).skip_rest() - start.size() - header.size());
    }
  }

  const std::vector<Index>& sizes() const { return sizes_; }

  /// Calls `visit(index, bytes)` for each item along the first axis, reading many at a time.
  template <class Visit>
  void for_each_item(const Visit& visit) {
    const Index count = sizes_[0];
    const Index item_bytes = static_cast<Index>(promised_) / count;
    const Index batch = std::min(count, (Index{256} << 10) / item_bytes + 1);
    std::vector<char> buffer(batch * item_bytes);
    std::size_t present = 0;
    for (Index first = 0; first < count; first += batch) {
      const Index items = std::min(batch, count - first);
      present += source_.read(std::span(buffer).first(items * item_bytes));
      if (static_cast<Index>(present) < (first + items) * item_bytes) {
        check_size(present);
      }
      for (Index i = 0; i < items; ++i) {
        visit(first + i, &buffer[i * item_bytes]);
      }
    }
    check_size(present + source_.skip_rest());
  }

  template <class Visit>
  void with_type(const Visit& visit) const {
    visit_type(type_, source_.name(), visit);
  }

private:
  [[noreturn]] void refuse(const std::string& start) {
    if (start.empty()) {
      fail(source_.name(), "it is empty, as after a failed download");
    }
    std::string more(256, '\0');
    more.resize(source_.read(more));
    const auto format = foreign_format(start + more);
    fail(source_.name(), format ? "it is not an IDX file but " + *format
                                : "it is not an IDX file: it lacks the magic number");
  }

  void check_size(std::size_t bytes) const {
    if (const auto present = static_cast<double>(bytes); present != promised_) {
      fail(source_.name(), std::string(present < promised_ ? "it is cut off" : "it is too long") +
                               ": its header promises " + number_text(promised_) +
                               " bytes of data, but it has " + number_text(present));
    }
  }

  Source source_;
  char type_ = 0;
  std::vector<Index> sizes_;
  /// In double, where a product cannot wrap round.
  double promised_ = 0;
};

/// The narrowest type of features that holds every value of `Stored`.
template <class Stored>
using Pixel =
    std::conditional_t<std::is_same_v<Stored, std::uint8_t> || std::is_floating_point_v<Stored>,
                       Stored,
                       std::conditional_t<std::is_same_v<Stored, std::int32_t>, double, float>>;

template <class Stored>
Matrix<Pixel<Stored>> read_pixels(Array& array, Index width, Share share, const std::string& name) {
  const Index rows = (array.sizes()[0] - share.index + share.count - 1) / share.count;
  Matrix<Pixel<Stored>> pixels(rows, width);
  array.for_each_item([&](Index image, const char* bytes) {
    if (image % share.count != share.index) {
      return;
    }
    Pixel<Stored>* const row = &pixels(image / share.count, 0);
    if constexpr (std::is_same_v<Stored, std::uint8_t>) {
      std::memcpy(row, bytes, width);
    } else {
      for (Index i = 0; i < width; ++i) {
        row[i] = big_endian<Stored>(bytes + i * sizeof(Stored));
        if (!std::isfinite(row[i])) {
          fail(name, "image " + std::to_string(image + 1) + " has a pixel that is not finite");
        }
      }
    }
  });
  return pixels;
}

} // namespace

IdxImages read_idx_images(const std::filesystem::path& path, Share share) {
  const std::string name = name_of(path);
  Array array(path);
  const std::vector<Index>& sizes = array.sizes();
  if (sizes.size() < 2) {
    fail(name, "it holds labels, not images");
  }
  const Index pixels = std::accumulate(sizes.begin() + 1, sizes.end(), Index{1}, std::multiplies());
  if (pixels > limits::columns) {
    fail(name, "its images have " + count_of(pixels, "pixel") + "; the limit is " +
                   std::to_string(limits::columns));
  }
  IdxImages images;
  images.count = sizes[0];
  images.shape.height = sizes.size() > 2 ? sizes[1] : 1;
  images.shape.width = pixels / images.shape.height;
  array.with_type([&]<class Stored>(Stored) {
    images.pixels = read_pixels<Stored>(array, pixels, share, name);
  });
  return images;
}

std::vector<std::int32_t> read_idx_labels(const std::filesystem::path& path) {
  const std::string name = name_of(path);
  Array array(path);
  const std::vector<Index>& sizes = array.sizes();
  if (std::any_of(sizes.begin() + 1, sizes.end(), [](Index size) { return size != 1; })) {
    fail(name, "it holds images, not labels");
  }
  std::vector<std::int32_t> labels;
  array.with_type([&]<class Stored>(Stored) {
    array.for_each_item([&](Index i, const char* bytes) {
      const auto label = static_cast<double>(big_endian<Stored>(bytes));
      if (label != std::trunc(label) || std::abs(label) > INT32_MAX) {
        fail(name, "label " + std::to_string(i + 1) + " is not a whole number of 32 bits");
      }
      labels.push_back(static_cast<std::int32_t>(label));
    });
  });
  return labels;
}

} // namespace simdnn::io
