#pragma once

#include <functional>

#include "support/compare.hpp"

namespace simdnn::test {

/// Forks, and passes if `body` returns true in the child within a minute. Assertions made in the
/// child do not count.
Verdict holds_in_child(const std::function<bool()>& body);

/// The number of threads in this process.
Index running_threads();

} // namespace simdnn::test
