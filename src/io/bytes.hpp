#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/message.hpp"

namespace simdnn::io {

/// A growing buffer for a whole file. Unlike a vector it does not clear memory before it is filled.
class Bytes {
public:
  Bytes() = default;
  explicit Bytes(std::string_view text) { append(text); }

  /// A private mapping of a file, with room to add a few bytes.
  static Bytes map(int descriptor, std::size_t size);

  std::string_view view() const { return {data_.get(), size_}; }
  /// At least `least` bytes to write into. `commit` then adds those that were written.
  std::span<char> spare(std::size_t least);
  void commit(std::size_t count) { size_ += count; }
  void append(std::string_view text);
  void truncate(std::size_t size) { size_ = size; }

private:
  struct Free {
    std::size_t capacity;
    bool mapped;
    void operator()(char* memory) const;
  };

  std::unique_ptr<char, Free> data_{nullptr, Free{0, false}};
  std::size_t size_ = 0;
};

/// What these bytes are, if it is something that people mistake for data: "an HTML page".
std::optional<std::string> foreign_format(std::string_view bytes);

/// Calls `read`, and names the file if memory runs out.
template <class Read>
auto within_memory(const std::string& name, const Read& read) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    fail(name, "there is not enough memory for this file");
  }
}

} // namespace simdnn::io
