#include "ops/gemm_problem.hpp"

namespace simdnn::test {
namespace {

constexpr std::array all_forms{Form::dense, Form::packed, Form::sparse, Form::bf16};

/// From 1 to `largest`, with small sizes the likeliest.
Index random_size(Index largest, Random& random) {
  return 1 + random.below(1 + random.below(largest));
}

template <class T>
void check_random_products(int count, std::array<Index, 3> largest, std::uint64_t seed) {
  Random random(seed);
  for (int i = 0; i < count; ++i) {
    const Index m = random_size(largest[0], random);
    const Index n = random_size(largest[1], random);
    const Index k = random_size(largest[2], random);
    check_product<T>(random_problem(m, n, k, pick(all_forms, random), random));
  }
}

TEST_CASE_TEMPLATE("gemm: small random products match the reference", T, float, double) {
  check_random_products<T>(400, {40, 140, 70}, 1);
}

TEST_CASE_TEMPLATE("gemm: one row or one column, in every transposition", T, float, double) {
  for (const auto [m, n, k] : {std::array<Index, 3>{1, 64, 784},
                               {1, 3, 8},
                               {1, 1, 1001},
                               {1, 301, 37},
                               {67, 1, 131},
                               {2, 10, 65}}) {
    for (int bits = 0; bits < 8; ++bits) {
      check_product<T>({.m = m,
                        .n = n,
                        .k = k,
                        .form = (bits & 4) != 0 ? Form::packed : Form::dense,
                        .a = {.column_major = (bits & 1) != 0},
                        .b = {.column_major = (bits & 2) != 0},
                        .bias = true});
    }
  }
}

TEST_CASE_TEMPLATE("gemm: every pair of activation and derivative, in every form", T, float,
                   double) {
  for (const Form form : all_forms) {
    for (const Activation activation : all_activations) {
      for (const Activation derivative : all_activations) {
        check_product<T>({.m = 9,
                          .n = 19,
                          .k = 5,
                          .form = form,
                          .beta = 0.5,
                          .bias = true,
                          .activation = activation,
                          .derivative = derivative});
      }
    }
  }
}

TEST_CASE_TEMPLATE("gemm: with alpha = 0 or k = 0, c becomes beta·c", T, float, double) {
  for (const Form form : all_forms) {
    for (const double beta : {0.0, 1.0, -0.5}) {
      check_product<T>({.m = 13, .n = 35, .k = 7, .form = form, .alpha = 0, .beta = beta});
      check_product<T>({.m = 13, .n = 35, .k = 0, .form = form, .beta = beta});
      check_product<T>({.m = 5,
                        .n = 17,
                        .k = 0,
                        .form = form,
                        .beta = beta,
                        .bias = true,
                        .activation = Activation::tanh});
    }
  }
}

TEST_CASE_TEMPLATE("gemm: an empty output is no error", T, float, double) {
  for (const Form form : all_forms) {
    check_product<T>({.m = 0, .n = 5, .k = 3, .form = form});
    check_product<T>({.m = 5, .n = 0, .k = 3, .form = form});
  }
}

TEST_CASE_TEMPLATE("gemm: a sparse matrix of only zeros gives the bias", T, float, double) {
  check_product<T>({.m = 21, .n = 18, .k = 40, .form = Form::sparse, .bias = true, .density = 0});
}

TEST_SUITE("slow") {

  TEST_CASE_TEMPLATE("gemm: with beta = 0, no NaN in c survives any partial tile", T, float,
                     double) {
    for (Index m = 1; m <= 17; ++m) {
      for (Index n = 1; n <= 66; ++n) {
        check_product<T>({.m = m, .n = n, .k = 3});
      }
    }
  }

  TEST_CASE_TEMPLATE("gemm: larger random products match the reference", T, float, double) {
    check_random_products<T>(60, {400, 400, 900}, 2);
    check_random_products<T>(30, {6000, 20, 100}, 3);
    check_random_products<T>(30, {20, 6000, 100}, 4);
    check_random_products<T>(30, {40, 40, 12000}, 5);
  }

  TEST_CASE_TEMPLATE("gemm: shapes that cross cache blocks, and a huge k", T, float, double) {
    Random random(6);
    for (const auto [m, n, k] : {std::array<Index, 3>{270, 530, 1100},
                                 {4200, 70, 130},
                                 {30, 4200, 530},
                                 {9001, 3, 64},
                                 {9001, 10, 64},
                                 {100, 64, 9001},
                                 {5, 7, 70001},
                                 {1, 2100, 600},
                                 {70001, 2, 3}}) {
      for (const Form form : all_forms) {
        check_product<T>(random_problem(m, n, k, form, random));
      }
      // The layouts of a forward pass and of a weight gradient.
      check_product<T>({.m = m, .n = n, .k = k, .bias = true, .activation = Activation::tanh});
      check_product<T>({.m = m, .n = n, .k = k, .a = {.column_major = true}, .beta = 1});
    }
  }
}

} // namespace
} // namespace simdnn::test
