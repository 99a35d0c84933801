#pragma once

// One optimizer step, turned into the constants that the update kernels take.

#include <cmath>

#include "ops/shapes.hpp"
#include "simdnn/update.hpp"

namespace simdnn::ops {

template <class T>
class UpdateRule {
public:
  explicit UpdateRule(const SgdStep& step)
      : twice_l2_(static_cast<T>(2 * step.l2)),
        keep_(static_cast<T>(1 - step.rate * step.weight_decay)), rate_(static_cast<T>(step.rate)),
        momentum_(static_cast<T>(step.momentum)) {}

  explicit UpdateRule(const AdamStep& step)
      : UpdateRule(SgdStep{step.rate, 0, step.l2, step.weight_decay}) {
    const auto number = static_cast<double>(step.number);
    const double first_correction = 1 - std::pow(step.beta1, number);
    const double second_correction = std::sqrt(1 - std::pow(step.beta2, number));
    is_adam_ = true;
    adam_ = {nullptr,
             nullptr,
             static_cast<T>(1 - step.beta1),
             static_cast<T>(1 - step.beta2),
             static_cast<T>(step.rate * second_correction / first_correction),
             static_cast<T>(step.epsilon * second_correction)};
  }

  /// `first` is the velocity (or null) or Adam's first moment, and `second` Adam's second.
  struct Arrays {
    Index count;
    T* weights;
    const T* gradient;
    T* first;
    T* second;
  };

  void apply(const kernels::Table<T>& kernels, const Arrays& arrays, T gradient_scale = 1,
             bool regularise = true) const {
    const kernels::Update<T> update{arrays.count,
                                    arrays.weights,
                                    arrays.gradient,
                                    gradient_scale,
                                    regularise ? twice_l2_ : 0,
                                    regularise ? keep_ : 1};
    if (is_adam_) {
      kernels::AdamMoments<T> moments = adam_;
      moments.first = arrays.first;
      moments.second = arrays.second;
      kernels.adam(update, moments);
    } else {
      kernels.sgd(update, rate_, momentum_, arrays.first);
    }
  }

private:
  T twice_l2_;
  T keep_;
  T rate_;
  T momentum_;
  bool is_adam_ = false;
  kernels::AdamMoments<T> adam_{};
};

} // namespace simdnn::ops
