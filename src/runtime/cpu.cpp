#include "runtime/cpu.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

#include "runtime/cgroup.hpp"

namespace simdnn::runtime {
namespace {

auto detect_targets() {
#ifdef __x86_64__
  // Unlike xsimd's detection, this also asks whether the operating system saves the registers.
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  const bool bf16 = avx512 && __builtin_cpu_supports("avx512bf16");
  return std::array{Target{Isa::sse2, &kernels::sse2_tables, true, false},
                    Target{Isa::avx2, &kernels::avx2_tables, avx2, false},
                    Target{Isa::avx512, &kernels::avx512_tables, avx512, bf16}};
#else
  return std::array{Target{Isa::neon, &kernels::neon_tables, true, false}};
#endif
}

} // namespace

std::span<const Target> targets() {
  static const auto detected = detect_targets();
  return detected;
}

int allowed_cores() {
  cpu_set_t mask;
  // The call fails when there are more cores than a mask can hold.
  const double cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                           ? static_cast<unsigned>(CPU_COUNT(&mask))
                           : std::thread::hardware_concurrency();
  return std::max(1, static_cast<int>(std::min(cores, cgroup_cpu_limit(own_cgroups()))));
}

Index l2_cache_bytes() {
  constexpr Index kib = 1024;
  Index reported = 0;
#ifdef _SC_LEVEL2_CACHE_SIZE
  reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
  return reported > 0 ? std::clamp(reported, 256 * kib, 2048 * kib) : 512 * kib;
}

} // namespace simdnn::runtime
