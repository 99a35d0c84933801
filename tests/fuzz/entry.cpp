#include <cstddef>
#include <cstdint>

#include "fuzz/targets.hpp"

#ifndef SIMDNN_FUZZ_TARGET
#define SIMDNN_FUZZ_TARGET table
#endif

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  simdnn::fuzz::SIMDNN_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
