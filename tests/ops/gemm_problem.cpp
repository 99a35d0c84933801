#include "ops/gemm_problem.hpp"

#include <bit>
#include <cmath>
#include <sstream>

#include "simdnn/gemm.hpp"
#include "simdnn/network.hpp"
#include "support/reference.hpp"

namespace simdnn::test {
namespace {

struct Operands {
  Matrix<double> a;
  Matrix<double> b;
  Matrix<double> c;
  Matrix<double> bias;
  Matrix<double> saved;
};

Operands draw_operands(const GemmProblem& p) {
  Random random(p.seed);
  // Sums stay near 1, where no activation saturates and hides an error.
  const double size = std::pow(static_cast<double>(std::max<Index>(p.k, 1)), -0.25);
  const auto draw_a = p.patchy ? patchy_matrix : random_matrix;
  const bool reads_factors = p.alpha != 0 || p.form == Form::sparse;
  return {reads_factors ? draw_a(p.m, p.k, random, size, p.density) : unwritten(p.m, p.k),
          reads_factors ? random_matrix(p.k, p.n, random, size) : unwritten(p.k, p.n),
          p.beta != 0 ? random_matrix(p.m, p.n, random) : unwritten(p.m, p.n),
          random_matrix(1, p.bias ? p.n : 0, random),
          p.derivative == Activation::identity ? Matrix<double>()
                                               : random_matrix(p.m, p.n, random, 1, 0.9)};
}

/// To nearest, ties to even.
Matrix<double> rounded_to_bf16(Matrix<double> matrix) {
  for (double& value : matrix.values()) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    value = std::bit_cast<float>((bits + 0x7fffU + ((bits >> 16) & 1U)) & 0xffff0000U);
  }
  return matrix;
}

Matrix<double> expected_result(const GemmProblem& p, const Operands& operands, bool bf16) {
  Matrix<double> c =
      bf16 ? reference::product(rounded_to_bf16(operands.a), rounded_to_bf16(operands.b))
           : reference::product(operands.a, operands.b);
  for (Index row = 0; row < p.m; ++row) {
    for (Index col = 0; col < p.n; ++col) {
      double value = p.alpha == 0 ? 0 : p.alpha * c(row, col);
      value += p.beta == 0 ? 0 : p.beta * operands.c(row, col);
      value += p.bias ? operands.bias(0, col) : 0;
      c(row, col) = reference::activate(p.activation, value);
      if (p.derivative != Activation::identity) {
        c(row, col) *= reference::derivative(p.derivative, operands.saved(row, col));
      }
    }
  }
  return c;
}

std::string describe(const GemmProblem& p) {
  constexpr std::array forms{"dense", "packed", "sparse", "bf16"};
  std::ostringstream text;
  text << forms.at(static_cast<std::size_t>(p.form)) << " m " << p.m << " n " << p.n << " k " << p.k
       << "; a " << describe(p.a) << "; b " << describe(p.b) << "; c " << describe(p.c)
       << "; saved " << describe(p.saved) << "; alpha " << p.alpha << " beta " << p.beta << " bias "
       << p.bias << ' ' << name(p.activation) << " derivative " << name(p.derivative) << " density "
       << p.density << (p.patchy ? " in patches" : "");
  return text.str();
}

template <Real T>
void multiply(Form form, Input<T> a, Input<T> b, MatrixView<T> c, const GemmOptions<T>& options,
              const Context& context) {
  if (form == Form::packed) {
    gemm(a, PackedMatrix<T>(b, context), c, options, context);
  } else if (form == Form::sparse) {
    gemm(SparseMatrix<T>(a, context), b, c, options, context);
  } else {
    gemm(a, b, c, options, context);
  }
}

} // namespace

GemmProblem random_problem(Index m, Index n, Index k, Form form, Random& random) {
  const auto sometimes_activation = [&](Index one_in) {
    return random.below(one_in) == 0 ? pick(all_activations, random) : Activation::identity;
  };
  return {.m = m,
          .n = n,
          .k = k,
          .form = form,
          .a = random_layout(random),
          .b = random_layout(random),
          .c = random_layout(random),
          .saved = random_layout(random),
          .alpha = pick(std::array{1.0, 1.0, 1.0, -1.0, 0.625, -1.75}, random),
          .beta = pick(std::array{0.0, 0.0, 1.0, -0.375}, random),
          .bias = random.below(2) == 0,
          .activation = sometimes_activation(2),
          .derivative = sometimes_activation(3),
          .density = form == Form::sparse ? pick(std::array{0.02, 0.2, 0.5, 1.0}, random) : 1,
          .patchy = form == Form::sparse && random.below(2) == 0,
          .seed = random.bits()};
}

template <Real T>
void check_product(const GemmProblem& problem) {
  INFO(describe(problem));
  const Operands operands = draw_operands(problem);
  const Guarded<T> a(operands.a, problem.a);
  const Guarded<T> b(operands.b, problem.b);
  const Guarded<T> bias(operands.bias);
  const Guarded<T> saved(operands.saved, problem.saved);
  const GemmOptions<T> options{.alpha = static_cast<T>(problem.alpha),
                               .beta = static_cast<T>(problem.beta),
                               .bias = bias.values(),
                               .activation = problem.activation,
                               .derivative = problem.derivative,
                               .saved = saved,
                               .bf16 = problem.form == Form::bf16};
  const Matrix<double> exact = expected_result(problem, operands, false);
  // Rounding errors add up like a random walk.
  const Tolerance tolerance{epsilon<T> * (16 + 4 * std::sqrt(static_cast<double>(problem.k))),
                            8 * epsilon<T>};

  on_every_isa([&](const Context& context) {
    const Guarded<T> c(operands.c, problem.c);
    multiply<T>(problem.form, a, b, c.view(), options, context);
    const bool rounds = options.bf16 && context.has_bf16() && std::is_same_v<T, float>;
    CHECK(c.holds(rounds ? expected_result(problem, operands, true) : exact, tolerance));

    const Guarded<T> again(operands.c, problem.c);
    multiply<T>(problem.form, a, b, again.view(), options, threaded(context));
    CHECK(same_bits(again, c));
  });
}

template void check_product<float>(const GemmProblem&);
template void check_product<double>(const GemmProblem&);

} // namespace simdnn::test
