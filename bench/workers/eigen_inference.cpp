// One row through a ReLU network, with sizes known when compiling or only when running, and with
// weights stored by rows or by columns.

#include <stdexcept>
#include <type_traits>

#include "eigen.hpp"

namespace bench {
namespace {

constexpr int dynamic = Eigen::Dynamic;

/// The layers from `Inputs` onwards.
template <class T, int Order, int Inputs, int Outputs, int... Rest>
struct Layers {
  struct End {
    End(const Index* /*sizes*/, const double* /*parameters*/) {}
  };
  static auto next_type() {
    if constexpr (sizeof...(Rest) > 0) {
      return std::type_identity<Layers<T, Order, Outputs, Rest...>>{};
    } else {
      return std::type_identity<End>{};
    }
  }

  Layers(const Index* sizes, const double* parameters)
      : weights(Eigen::Map<const RowMajor<double>>(parameters, sizes[1], sizes[0]).cast<T>()),
        bias(Eigen::Map<const Eigen::VectorXd>(parameters + weights.size(), sizes[1]).cast<T>()),
        values(bias), next(sizes + 1, parameters + weights.size() + bias.size()) {}

  void forward(const Eigen::Vector<T, Inputs>& x, T* result) {
    values.noalias() = weights * x;
    if constexpr (sizeof...(Rest) > 0) {
      values = (values + bias).cwiseMax(T{0});
      next.forward(values, result);
    } else {
      Eigen::Map<Eigen::Vector<T, Outputs>>(result, bias.size()) = values + bias;
    }
  }

  Eigen::Matrix<T, Outputs, Inputs, Outputs == 1 ? Eigen::RowMajor : Order> weights;
  Eigen::Vector<T, Outputs> bias;
  Eigen::Vector<T, Outputs> values;
  typename decltype(next_type())::type next;
};

template <class T, int Order, int Inputs, int... Rest>
Job infer(const Work& work) {
  Index count = 0;
  for (std::size_t layer = 1; layer < work.sizes.size(); ++layer) {
    count += (work.sizes[layer - 1] + 1) * work.sizes[layer];
  }
  const auto layers = std::make_shared<Layers<T, Order, Inputs, Rest...>>(
      work.sizes.data(), input<double>(work, "parameters", 1, count).values().data());
  const Eigen::Vector<T, Inputs> x = Eigen::Map<const Eigen::VectorX<T>>(
      input<T>(work, "x", 1, work.sizes[0]).values().data(), work.sizes[0]);
  const auto result = std::make_shared<Matrix<T>>(1, work.sizes.back());
  return job_writing(result, [=] { layers->forward(x, result->values().data()); });
}

template <class T, int Order>
Job choose_sizes(const Work& work) {
  using Sizes = std::vector<Index>;
  if (work.variant.starts_with("fixed")) {
    if (work.sizes == Sizes{4, 8, 3}) {
      return infer<T, Order, 4, 8, 3>(work);
    }
    if (work.sizes == Sizes{64, 64, 64, 1}) {
      return infer<T, Order, 64, 64, 64, 1>(work);
    }
    if (work.sizes == Sizes{784, 64, 10}) {
      return infer<T, Order, 784, 64, 10>(work);
    }
  } else if (work.sizes.size() == 3) {
    return infer<T, Order, dynamic, dynamic, dynamic>(work);
  } else if (work.sizes.size() == 4) {
    return infer<T, Order, dynamic, dynamic, dynamic, dynamic>(work);
  }
  throw std::invalid_argument("this network was not compiled in");
}

} // namespace

std::string library_version() {
  return eigen_version();
}

Job prepare(const Work& work) {
  return in_precision(work, [&]<class T>(T) {
    return work.variant.ends_with("rows") ? choose_sizes<T, Eigen::RowMajor>(work)
                                          : choose_sizes<T, Eigen::ColMajor>(work);
  });
}

} // namespace bench
