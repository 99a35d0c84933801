#pragma once

#include <string>

namespace simdnn::runtime {

/// Where cgroups are mounted, and the text of /proc/self/cgroup.
struct Cgroups {
  std::string root;
  std::string membership;
};

Cgroups own_cgroups();

/// The lowest limit among the groups and their ancestors, in version 1 or 2, or infinity.
double cgroup_cpu_limit(const Cgroups& cgroups);    ///< In cores.
double cgroup_memory_limit(const Cgroups& cgroups); ///< In bytes.

} // namespace simdnn::runtime
