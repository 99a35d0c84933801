#pragma once

#include <array>
#include <limits>
#include <string>
#include <vector>

#include "simdnn/activation.hpp"
#include "simdnn/context.hpp"
#include "simdnn/matrix.hpp"
#include "simdnn/random.hpp"
#include "support/compare.hpp"

namespace simdnn::test {

template <class T>
constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <class T>
constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T>
constexpr double epsilon = std::numeric_limits<T>::epsilon();

inline constexpr std::array all_activations{Activation::identity, Activation::sigmoid,
                                            Activation::tanh, Activation::relu, Activation::gelu};

/// One context for each instruction set that the CPU has.
const std::vector<Context>& every_isa(int threads = 1);

/// The same instruction set, on several threads.
const Context& threaded(const Context& context, int threads = 3);

/// Runs `body(context)` on each instruction set, which a failure then names.
template <class Body>
void on_every_isa(const Body& body, int threads = 1) {
  for (const Context& context : every_isa(threads)) {
    const std::string isa(name(context.isa()));
    CAPTURE(isa);
    body(context);
  }
}

/// Uniform in (−size, size), and exact in float. The share 1 − density is zero.
Matrix<double> random_matrix(Index rows, Index cols, Random& random, double size = 1,
                             double density = 1);

/// The same, with the non-zeros in patches, as in images: neighbouring rows and columns are alike.
Matrix<double> patchy_matrix(Index rows, Index cols, Random& random, double size, double density);

std::vector<std::int32_t> random_labels(Index rows, Index classes, Random& random);

template <class To, class From>
Matrix<To> converted(const Matrix<From>& source) {
  Matrix<To> result(source.rows(), source.cols());
  for (std::size_t i = 0; i < source.values().size(); ++i) {
    result.values()[i] = static_cast<To>(source.values()[i]);
  }
  return result;
}

template <class Choices>
auto pick(const Choices& choices, Random& random) {
  return choices[random.below(std::ssize(choices))];
}

} // namespace simdnn::test
