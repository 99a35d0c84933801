#include "support/fixtures.hpp"

#include <algorithm>
#include <map>

namespace simdnn::test {

const std::vector<Context>& every_isa(int threads) {
  static std::map<int, std::vector<Context>> by_threads;
  std::vector<Context>& contexts = by_threads[threads];
  if (contexts.empty()) {
    for (const Isa isa : supported_isas()) {
      contexts.emplace_back(ContextOptions{.threads = threads, .isa = isa});
    }
  }
  return contexts;
}

const Context& threaded(const Context& context, int threads) {
  const std::vector<Context>& contexts = every_isa(threads);
  return *std::ranges::find_if(contexts,
                               [&](const Context& other) { return other.isa() == context.isa(); });
}

Matrix<double> random_matrix(Index rows, Index cols, Random& random, double size, double density) {
  Matrix<double> matrix(rows, cols);
  for (double& value : matrix.values()) {
    if (density == 1 || random.uniform() < density) {
      value = static_cast<float>(size * (2 * random.uniform() - 1));
    }
  }
  return matrix;
}

Matrix<double> patchy_matrix(Index rows, Index cols, Random& random, double size, double density) {
  constexpr Index patch = 11;
  const Matrix<double> patches =
      random_matrix(rows / patch + 1, cols / patch + 1, random, 1, density);
  Matrix<double> matrix = random_matrix(rows, cols, random, size, 0.95);
  for (Index row = 0; row < rows; ++row) {
    for (Index col = 0; col < cols; ++col) {
      matrix(row, col) = patches(row / patch, col / patch) == 0 ? 0 : matrix(row, col);
    }
  }
  return matrix;
}

std::vector<std::int32_t> random_labels(Index rows, Index classes, Random& random) {
  std::vector<std::int32_t> labels(rows);
  for (std::int32_t& label : labels) {
    label = static_cast<std::int32_t>(random.below(classes));
  }
  return labels;
}

} // namespace simdnn::test
