#include "nn/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "runtime/cgroup.hpp"
#include "runtime/require.hpp"

namespace simdnn {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

double machine_limit() {
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return std::min(physical > 0 ? physical : unlimited,
                  runtime::cgroup_memory_limit(runtime::own_cgroups()));
}

double address_space_limit() {
  rlimit limit{};
  const bool limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return limited ? static_cast<double>(limit.rlim_cur) : unlimited;
}

} // namespace

std::string format_bytes(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  double amount = bytes / 1000;
  for (; amount >= 1000 && unit + 1 < units.size(); ++unit) {
    amount /= 1000;
  }
  return message(std::round(10 * amount) / 10, " ", units.at(unit));
}

void require_memory(double bytes, std::string_view what) {
  static const double machine = machine_limit();
  const double limit = std::min(machine, address_space_limit());
  if (bytes > limit) {
    throw std::length_error(message(what, " would need ", format_bytes(bytes),
                                    " of memory, but the limit here is ", format_bytes(limit)));
  }
}

} // namespace simdnn
