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

/// As "1.5 GB".
std::string format_bytes(double bytes);

} // namespace simdnn
