#pragma once

#include <exception>
#include <vector>

#include "simdnn/context.hpp"

namespace simdnn::io {

/// `Context::parallel_for` for tasks that may throw. The lowest index's exception is the one that
/// arrives, so an error does not depend on timing.
template <class Task>
void run_all(const Context& context, Index count, const Task& task) {
  std::vector<std::exception_ptr> errors(count);
  context.parallel_for(count, [&](Index i) {
    try {
      task(i);
    } catch (...) {
      errors[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

} // namespace simdnn::io
