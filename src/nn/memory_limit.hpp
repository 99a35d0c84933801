#pragma once

#include <string>
#include <string_view>

#include "simdnn/matrix.hpp"

namespace simdnn {

inline constexpr Index max_parameters = 1'000'000'000;

/// Throws `std::length_error`, with both sizes, if `what` needs more than physical memory,
/// `RLIMIT_AS` or the cgroup allows. An allocation would often succeed, and the process be killed
/// on touching it.
void require_memory(double bytes, std::string_view what);

/// The lowest memory limit of a process's cgroups and their ancestors, or infinity. `root` is where
/// cgroups are mounted, and `membership` is the text of /proc/self/cgroup.
double cgroup_memory_limit(const std::string& root, const std::string& membership);

/// As "1.5 GB".
std::string format_bytes(double bytes);

} // namespace simdnn
