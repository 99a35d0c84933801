#pragma once

namespace simdnn::cli {

/// From now on Ctrl-C sets `interrupted()`, and only a second Ctrl-C ends the process.
void catch_interrupt();

bool interrupted();

} // namespace simdnn::cli
