#pragma once

#include <cstdint>

namespace simdnn::runtime {

/// The thread's floating-point control register: rounding, and what happens to denormals.
using FloatMode = std::uint64_t;

// The memory clobbers keep arithmetic from moving across a change of mode.
#ifdef __x86_64__

inline constexpr FloatMode flush_denormals = 0x8040; // FTZ and DAZ

inline FloatMode float_mode() {
  std::uint32_t mode = 0;
  asm volatile("stmxcsr %0" : "=m"(mode) : : "memory");
  return mode;
}
inline void set_float_mode(FloatMode mode) {
  const auto narrow = static_cast<std::uint32_t>(mode);
  asm volatile("ldmxcsr %0" : : "m"(narrow) : "memory");
}

#else

inline constexpr FloatMode flush_denormals = FloatMode{1} << 24; // FZ

inline FloatMode float_mode() {
  FloatMode mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode) : : "memory");
  return mode;
}
inline void set_float_mode(FloatMode mode) {
  asm volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#endif

/// Treats denormals as zero for a scope. Decaying moments and saturated units produce them, and
/// many CPUs take a hundred cycles over each.
class FlushDenormals {
public:
  FlushDenormals() { set_float_mode(callers_ | flush_denormals); }
  ~FlushDenormals() { set_float_mode(callers_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
  FloatMode callers_ = float_mode();
};

} // namespace simdnn::runtime
