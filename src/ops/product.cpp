// Turns a product the better way round, and shares it out between threads.

#include "ops/product.hpp"

#include <array>
#include <bit>
#include <utility>

#include "ops/blocking.hpp"
#include "ops/staging.hpp"

namespace simdnn::ops {
namespace {

template <class T>
Product<T> transposed(Product<T> product) {
  product.a = std::exchange(product.b, product.a.transposed()).transposed();
  product.c = product.c.transposed();
  product.options.saved = product.options.saved.transposed();
  return product;
}

template <class T>
void multiply_alone(const runtime::Machine& machine, const Product<T>& product, const Plan& plan) {
  const kernels::Table<T>& kernels = machine.kernels<T>();
  with_contiguous_output(kernels, product, [&](const Product<T>& part, Range /*rows*/) {
    if (part.b.rows == 0 || part.options.alpha == 0) {
      apply_epilogue(kernels, part.c, part.options);
    } else {
      multiply_blocks(machine, part, plan);
    }
  });
}

/// Each task owns a rectangle of c.
template <class T>
void split_output(runtime::Machine& machine, const Product<T>& product, const Plan& plan,
                  int threads, double cycles) {
  const auto [m, n] = std::pair{product.c.rows, product.c.cols};
  const Index panel = machine.kernels<T>().panel;
  // Long jobs get more tasks than threads, in case one thread is slowed down.
  const Index tasks = Index{threads} * (cycles > 4e6 * threads ? 4 : 1);
  // Tasks that share columns each read or pack the same b; tasks that share rows, the same a.
  const Index least_width = m < 48 ? panel : (n > m || plan.pack_b ? 128 : 256);
  Index across =
      m > 4 * n || (plan.pack_a && m >= n) ? 1 : std::clamp<Index>(n / least_width, 1, tasks);
  while (m >= 48 && tasks % across != 0) {
    --across;
  }
  const Index width = round_up(ceil_div(n, across), panel);
  across = ceil_div(n, width);
  const Index height = round_up(ceil_div(m, ceil_div(tasks, across)), 2);
  machine.pool.run(across * ceil_div(m, height), threads, [&](Index task, int /*thread*/) {
    multiply_alone(
        machine, product.part(part(m, height, task / across), part(n, width, task % across), panel),
        plan);
  });
}

/// How many slices a long k is cut into when c is too small to share out. It depends on the shape
/// alone, since it changes the order of the sums.
template <class T>
Index count_slices(const Product<T>& product) {
  const Index k = product.b.rows;
  const Index outputs = product.c.rows * product.c.cols;
  if (k < 8192 || outputs > 65536 || product.options.alpha == 0 || product.a_is_paired) {
    return 1;
  }
  return static_cast<Index>(
      std::bit_floor(static_cast<std::uint64_t>(std::min<Index>(k / 4096, 16))));
}

/// Each task sums a slice of k into a matrix of its own; then these are added in order.
template <class T>
void split_terms(runtime::Machine& machine, const Product<T>& product, Index slices, int threads) {
  const kernels::Table<T>& kernels = machine.kernels<T>();
  const auto [m, n, k] = std::array{product.c.rows, product.c.cols, product.b.rows};
  const Index size = round_up(m * n, elements_in_line<T>);
  T* sums = reinterpret_cast<T*>(runtime::partial_sums(slices * size * Index{sizeof(T)}));
  const Index depth = round_up(ceil_div(k, slices), 16);
  machine.pool.run(slices, threads, [&](Index index, int /*thread*/) {
    const Range terms = part(k, depth, index);
    const Product<T> slice{product.a.col_range(terms.first, terms.count),
                           product.b.row_range(terms.first, terms.count),
                           {sums + index * size, m, n},
                           {.alpha = product.options.alpha, .bf16 = product.options.bf16},
                           product.b_panel_stride};
    multiply_blocks(machine, slice, choose_plan(kernels, slice));
  });
  for (Index index = 1; index < slices; ++index) {
    kernels.combine(m * n, 1, sums, 1, sums + index * size, sums);
  }
  // The sums stand in for b, so that each part of c comes with its columns of them.
  const Product<T> total{{sums, m, 0, n}, {sums, 0, n}, product.c, product.options};
  with_contiguous_output(kernels, total, [&](const Product<T>& part, Range rows) {
    apply_epilogue(kernels, part.c, {.beta = part.options.beta, .bias = part.options.bias});
    for (Index row = 0; row < rows.count; ++row) {
      T* c = &part.c(row, 0);
      kernels.combine(part.c.cols, 1, c, 1, part.b.data + (rows.first + row) * n, c);
    }
    apply_activations(kernels, part.c, part.options);
  });
}

template <class T>
void plan_and_multiply(runtime::Machine& machine, const Product<T>& product, int max_threads) {
  const kernels::Table<T>& kernels = machine.kernels<T>();
  // With few rows, the time goes into loading b.
  const double cycles = static_cast<double>(product.c.rows + 4) *
                        static_cast<double>(product.b.rows + 4) *
                        static_cast<double>(ceil_div(product.c.cols, kernels.lanes)) / 2;
  const int threads = std::min(max_threads, machine.pool.threads_for(cycles));
  if (const Index slices = count_slices(product); slices > 1) {
    split_terms(machine, product, slices, threads);
  } else if (threads > 1) {
    split_output(machine, product, choose_plan(kernels, product), threads, cycles);
  } else {
    multiply_alone(machine, product, choose_plan(kernels, product));
  }
}

} // namespace

template <class T>
void multiply_planned(runtime::Machine& machine, const Product<T>& product, int threads) {
  const kernels::Table<T>& kernels = machine.kernels<T>();
  if (product.c.empty()) {
    return;
  }
  if (is_better_transposed(kernels, product)) {
    plan_and_multiply(machine, transposed(product), threads);
  } else {
    plan_and_multiply(machine, product, threads);
  }
}

template void multiply_planned(runtime::Machine&, const Product<float>&, int);
template void multiply_planned(runtime::Machine&, const Product<double>&, int);

} // namespace simdnn::ops
