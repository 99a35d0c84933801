#include "simdnn/update.hpp"

#include "ops/update_rule.hpp"
#include "runtime/float_mode.hpp"
#include "runtime/machine.hpp"
#include "runtime/require.hpp"

namespace simdnn {
namespace {

void require_same_length(const char* operation, std::size_t weights, const char* what,
                         std::size_t length) {
  require(length == weights, operation, ": there are ", weights, " weights, but the ", what,
          " has ", length, " values");
}

template <class T>
void update(const ops::UpdateRule<T>& rule, std::span<T> weights, std::span<const T> gradient,
            std::span<T> first, std::span<T> second, const Context& context) {
  constexpr Index chunk = 8192;
  const Index count = std::ssize(weights);
  runtime::Machine& machine = context.machine();
  const runtime::FlushDenormals flush;
  const int threads =
      machine.pool.threads_for(static_cast<double>(count) * (second.empty() ? 0.2 : 0.8));
  machine.pool.run(ops::ceil_div(count, chunk), threads, [&](Index index, int /*thread*/) {
    const ops::Range range = ops::part(count, chunk, index);
    const auto start = [&](auto array) { return array.empty() ? nullptr : &array[range.first]; };
    rule.apply(machine.kernels<T>(),
               {range.count, start(weights), start(gradient), start(first), start(second)});
  });
}

} // namespace

template <Real T>
void sgd_update(std::span<T> weights, InputSpan<T> gradient,
                std::type_identity_t<std::span<T>> velocity, const SgdStep& step,
                const Context& context) {
  require_same_length("sgd_update", weights.size(), "gradient", gradient.size());
  if (step.momentum != 0 || !velocity.empty()) {
    require_same_length("sgd_update", weights.size(), "velocity", velocity.size());
  }
  update<T>(ops::UpdateRule<T>(step), weights, gradient, velocity, {}, context);
}

template <Real T>
void adam_update(std::span<T> weights, InputSpan<T> gradient,
                 std::type_identity_t<std::span<T>> first_moment,
                 std::type_identity_t<std::span<T>> second_moment, const AdamStep& step,
                 const Context& context) {
  require_same_length("adam_update", weights.size(), "gradient", gradient.size());
  require_same_length("adam_update", weights.size(), "first moment", first_moment.size());
  require_same_length("adam_update", weights.size(), "second moment", second_moment.size());
  require(step.number >= 1, "adam_update: steps are numbered from 1, not ", step.number);
  update<T>(ops::UpdateRule<T>(step), weights, gradient, first_moment, second_moment, context);
}

#define SIMDNN_INSTANTIATE(T)                                                                      \
  template void sgd_update<T>(std::span<T>, InputSpan<T>, std::span<T>, const SgdStep&,            \
                              const Context&);                                                     \
  template void adam_update<T>(std::span<T>, InputSpan<T>, std::span<T>, std::span<T>,             \
                               const AdamStep&, const Context&);
SIMDNN_INSTANTIATE(float)
SIMDNN_INSTANTIATE(double)
#undef SIMDNN_INSTANTIATE

} // namespace simdnn
