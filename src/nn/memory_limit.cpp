#include "nn/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <limits>
#include <sstream>
#include <stdexcept>

#include "nn/require.hpp"

namespace simdnn {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The lowest number in `file`, in the folder `mount + group` and those above it up to `mount`.
double lowest_limit(const std::string& mount, std::string group, const char* file) {
  double lowest = unlimited;
  while (true) {
    std::uint64_t limit = 0;
    if (std::ifstream(mount + group + '/' + file) >> limit) {
      lowest = std::min(lowest, static_cast<double>(limit));
    }
    const std::size_t slash = group.rfind('/');
    if (slash == std::string::npos) {
      return lowest;
    }
    group.resize(slash);
  }
}

double machine_limit() {
  std::ostringstream membership;
  membership << std::ifstream("/proc/self/cgroup").rdbuf();
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return std::min(physical > 0 ? physical : unlimited,
                  cgroup_memory_limit("/sys/fs/cgroup", membership.str()));
}

double address_space_limit() {
  rlimit limit{};
  const bool limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return limited ? static_cast<double>(limit.rlim_cur) : unlimited;
}

} // namespace

double cgroup_memory_limit(const std::string& root, const std::string& membership) {
  double lowest = unlimited;
  std::istringstream lines(membership);
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(lines, id, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, group)) {
    if (controllers.empty()) {
      lowest = std::min(lowest, lowest_limit(root, group, "memory.max"));
    } else if (controllers == "memory") {
      lowest = std::min(lowest, lowest_limit(root + "/memory", group, "memory.limit_in_bytes"));
    }
  }
  return lowest;
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  double amount = bytes / 1000;
  for (; amount >= 1000 && unit + 1 < units.size(); ++unit) {
    amount /= 1000;
  }
  return message(std::fixed, std::setprecision(1), amount, ' ', units.at(unit));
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
