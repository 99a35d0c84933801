#include "runtime/cgroup.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <sstream>

namespace simdnn::runtime {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The next number in a file. No limit is written as "max" or -1, or there is no file.
double read_limit(std::istream& file) {
  std::int64_t limit = 0;
  return file >> limit && limit > 0 ? static_cast<double>(limit) : unlimited;
}

/// The lowest `limit_in(folder, version)` over the folders of a controller's groups and ancestors.
template <class LimitIn>
double lowest_limit(const Cgroups& cgroups, const std::string& controller, LimitIn limit_in) {
  double lowest = unlimited;
  std::istringstream lines(cgroups.membership);
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(lines, id, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, group)) {
    const int version = controllers.empty() ? 2 : 1;
    if (version == 1 && !(',' + controllers + ',').contains(',' + controller + ',')) {
      continue;
    }
    const std::string mount = version == 2 ? cgroups.root : cgroups.root + '/' + controller;
    for (std::size_t end = group.size(); end != std::string::npos; end = group.rfind('/')) {
      group.resize(end);
      lowest = std::min(lowest, limit_in(mount + group + '/', version));
    }
  }
  return lowest;
}

} // namespace

Cgroups own_cgroups() {
  std::ostringstream membership;
  membership << std::ifstream("/proc/self/cgroup").rdbuf();
  return {"/sys/fs/cgroup", membership.str()};
}

double cgroup_cpu_limit(const Cgroups& cgroups) {
  return lowest_limit(cgroups, "cpu", [](const std::string& folder, int version) {
    std::ifstream file(folder + (version == 2 ? "cpu.max" : "cpu.cfs_quota_us"));
    const double quota = read_limit(file);
    if (version == 1) {
      file = std::ifstream(folder + "cpu.cfs_period_us");
    }
    const double period = read_limit(file);
    return period == unlimited ? unlimited : quota / period;
  });
}

double cgroup_memory_limit(const Cgroups& cgroups) {
  return lowest_limit(cgroups, "memory", [](const std::string& folder, int version) {
    std::ifstream file(folder + (version == 2 ? "memory.max" : "memory.limit_in_bytes"));
    return read_limit(file);
  });
}

} // namespace simdnn::runtime
