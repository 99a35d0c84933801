#pragma once

#include <cstddef>
#include <memory>

#include "simdnn/matrix.hpp"

namespace simdnn::runtime {

/// Aligned memory that is not initialised, so that its pages are first touched by the threads that
/// fill it.
template <class T>
class Buffer {
public:
  Buffer() = default;
  explicit Buffer(Index count)
      : memory_(static_cast<T*>(allocate_aligned(count * sizeof(T))), Free{count}) {}

  T* data() const { return memory_.get(); }
  Index size() const { return memory_ ? memory_.get_deleter().count : 0; }

private:
  struct Free {
    Index count;
    void operator()(T* memory) const { free_aligned(memory, count * sizeof(T)); }
  };
  std::unique_ptr<T, Free> memory_{nullptr, Free{0}};
};

} // namespace simdnn::runtime
