#include <cstdint>

#include "../peak.hpp"
#include "product.hpp"
#include "simdnn/gemm.hpp"
#include "simdnn/layer.hpp"
#include "simdnn/loss.hpp"

namespace bench {
namespace {

template <class T>
Job product(const Work& work) {
  const Product<T> p(work);
  simdnn::GemmOptions<T> options;
  if (work.kind == "layer") {
    options.bias = {p.bias.data, static_cast<std::size_t>(work.n)};
    options.activation = simdnn::Activation::tanh;
  }
  const simdnn::Context context;
  if (work.variant == "packed") {
    return p.job(
        [=, b = simdnn::PackedMatrix<T>(p.b)] { simdnn::gemm<T>(p.a, b, p.c, options, context); });
  }
  return p.job([=] { simdnn::gemm<T>(p.a, p.b, p.c, options, context); });
}

template <class T>
Job row_operation(const Work& work) {
  const auto x = input<T>(work, "x", work.m, work.n);
  const auto y = std::make_shared<Matrix<T>>(work.m, work.n);
  if (work.kind == "bias_tanh") {
    return job_writing(y, [=, bias = input<T>(work, "bias", 1, work.n)] {
      simdnn::bias_activation<T>(x, bias.values(), simdnn::Activation::tanh, y->view());
    });
  }
  return job_writing(y, [=, labels = input<std::int32_t>(work, "y", 1, work.m)] {
    simdnn::softmax_cross_entropy<T>(x, labels.values(), y->view());
  });
}

} // namespace

std::string library_version() {
  return std::string(simdnn::version()) + ", " + std::string(name(simdnn::default_context().isa()));
}

Job prepare(const Work& work) {
  return in_precision(work, [&]<class T>(T) {
    Job job = work.k > 0 ? product<T>(work) : row_operation<T>(work);
    job.peak_gflops = peak_gflops<T>();
    return job;
  });
}

} // namespace bench
