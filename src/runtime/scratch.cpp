#include "runtime/scratch.hpp"

#include <pthread.h>

#include <new>

#include "runtime/buffer.hpp"

namespace simdnn::runtime {
namespace {

struct ThreadMemory {
  Buffer<std::byte> scratch;
  Buffer<std::byte> partial_sums;
};

/// Not `thread_local`, which would be gone by the time an exit handler called the library.
ThreadMemory& thread_memory() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created,
                           [](void* memory) { delete static_cast<ThreadMemory*>(memory); }) != 0) {
      throw std::bad_alloc();
    }
    return created;
  }();
  auto* memory = static_cast<ThreadMemory*>(pthread_getspecific(key));
  if (memory == nullptr) {
    memory = new ThreadMemory;
    pthread_setspecific(key, memory);
  }
  return *memory;
}

std::byte* at_least(Buffer<std::byte>& buffer, Index bytes) {
  if (buffer.size() < bytes) {
    buffer = Buffer<std::byte>(bytes);
  }
  return buffer.data();
}

} // namespace

std::byte* scratch() {
  return at_least(thread_memory().scratch, scratch_bytes);
}

std::byte* partial_sums(Index bytes) {
  return at_least(thread_memory().partial_sums, bytes);
}

} // namespace simdnn::runtime
