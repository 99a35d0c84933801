#pragma once

#include <cstddef>

#include "simdnn/matrix.hpp"

namespace simdnn::runtime {

/// One huge page, so that packed blocks spread evenly over the cache's sets.
inline constexpr Index scratch_bytes = Index{2} << 20;

/// This thread's memory for packed blocks. Its size is fixed, so that a task never allocates,
/// whichever thread it lands on.
std::byte* scratch();

/// This thread's memory for partial sums that its tasks write. It grows to the largest request.
std::byte* partial_sums(Index bytes);

} // namespace simdnn::runtime
