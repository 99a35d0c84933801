// Limited-memory BFGS. Its line search asks for the weak Wolfe conditions, which keep the curvature
// estimate positive and, unlike the strong ones, can be met across ReLU's kinks.

#include <cmath>
#include <limits>

#include "nn/engine/flat_gradient.hpp"
#include "nn/optimizer.hpp"

namespace simdnn {
namespace {

using engine::Totals;

constexpr Index memory_length = 10;
constexpr int max_trials = 25;
constexpr double sufficient_decrease = 1e-4;
constexpr double sufficient_flattening = 0.9;

template <class T>
class Lbfgs final : public EpochRunner {
public:
  explicit Lbfgs(const OptimizerSetup<T>& setup)
      : setup_(setup), size_(setup.parameters.size()),
        trial_gradient_(setup.kernels, setup.parameters, setup.engine, setup.options.all_reduce),
        origin_(size_), gradient_(size_), direction_(size_),
        memory_(memory_length, {AlignedVector<T>(size_), AlignedVector<T>(size_)}) {}

  std::optional<Totals> run_epoch() override {
    if (current_.rows == 0) {
      current_ = evaluate();
      std::copy_n(trial_gradient_.data(), size_, gradient_.data());
    }
    const Totals before = current_;
    if (!std::isfinite(before.loss)) {
      return before;
    }
    origin_ = setup_.parameters.values();
    while (!search_line()) {
      if (remembered_ == 0) {
        move_to(0);
        return std::nullopt;
      }
      remembered_ = 0; // The curvature estimate may have misled it: try plain descent.
    }
    remember_step();
    return before;
  }

private:
  struct Step {
    AlignedVector<T> move;
    AlignedVector<T> gradient_change;
    double curvature = 0; ///< move · gradient_change
    double share = 0;     ///< Carried between the two loops of `choose_direction`.
  };

  double dot(const T* x, const T* y) const { return setup_.kernels.inner_product(size_, x, y); }
  void combine(double a, const T* x, double b, const T* y, T* out) const {
    setup_.kernels.combine(size_, static_cast<T>(a), x, static_cast<T>(b), y, out);
  }

  Totals evaluate() {
    return trial_gradient_.objective(setup_.engine.whole_set(), setup_.options.l2);
  }

  void move_to(double length) {
    if (length == 0) {
      std::ranges::copy(origin_, setup_.parameters.data());
    } else {
      combine(length, direction_.data(), 1, origin_.data(), setup_.parameters.data());
    }
    setup_.parameters.refresh();
  }

  /// The two-loop recursion: direction = −(estimated inverse Hessian)·gradient.
  void choose_direction() {
    T* direction = direction_.data();
    const std::span steps = std::span(memory_).first(remembered_);
    combine(-1, gradient_.data(), 0, gradient_.data(), direction);
    for (Step& step : steps) {
      step.share = dot(step.move.data(), direction) / step.curvature;
      combine(-step.share, step.gradient_change.data(), 1, direction, direction);
    }
    const T* change = memory_.front().gradient_change.data();
    const double scale = steps.empty() ? 1 / std::sqrt(dot(direction, direction))
                                       : steps.front().curvature / dot(change, change);
    combine(scale, direction, 0, direction, direction);
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      const double excess = dot(step->gradient_change.data(), direction) / step->curvature;
      combine(step->share - excess, step->move.data(), 1, direction, direction);
    }
  }

  /// On success, the parameters, `current_` and the trial gradient are those of the new point.
  bool search_line() {
    choose_direction();
    const double slope = dot(gradient_.data(), direction_.data());
    double too_short = 0;
    double too_long = std::numeric_limits<double>::infinity();
    double length = 1;
    for (int trial = 1; trial <= max_trials && slope < 0; ++trial) {
      move_to(length);
      const Totals reached = evaluate();
      const double rise = reached.loss - current_.loss;
      if (!(rise <= sufficient_decrease * length * slope)) {
        too_long = length;
      } else if (trial == max_trials ||
                 dot(trial_gradient_.data(), direction_.data()) >= sufficient_flattening * slope) {
        current_ = reached;
        return true;
      } else {
        too_short = length;
      }
      if (too_short == 0) {
        // The lowest point of the parabola through what is known, within safe bounds.
        const double lowest = -slope * length / (2 * (rise - slope * length));
        length *= std::isfinite(lowest) ? std::clamp(lowest, 0.1, 0.5) : 0.1;
      } else if (trial + 1 == max_trials) {
        length = too_short;
      } else {
        length = std::isinf(too_long) ? 4 * length : (too_short + too_long) / 2;
      }
    }
    return false;
  }

  /// Newest first. The oldest step's arrays are reused.
  void remember_step() {
    Step& step = memory_.back();
    combine(-1, origin_.data(), 1, setup_.parameters.data(), step.move.data());
    combine(-1, gradient_.data(), 1, trial_gradient_.data(), step.gradient_change.data());
    step.curvature = dot(step.move.data(), step.gradient_change.data());
    std::copy_n(trial_gradient_.data(), size_, gradient_.data());
    remembered_ = std::min(remembered_, memory_length - 1);
    if (step.curvature > 0) {
      std::rotate(memory_.begin(), memory_.end() - 1, memory_.end());
      ++remembered_;
    }
  }

  OptimizerSetup<T> setup_;
  Index size_;
  engine::FlatGradient<T> trial_gradient_;
  Totals current_;
  AlignedVector<T> origin_;
  AlignedVector<T> gradient_;
  AlignedVector<T> direction_;
  std::vector<Step> memory_;
  Index remembered_ = 0;
};

} // namespace

template <class T>
std::unique_ptr<EpochRunner> lbfgs(const OptimizerSetup<T>& setup) {
  return std::make_unique<Lbfgs<T>>(setup);
}

template std::unique_ptr<EpochRunner> lbfgs(const OptimizerSetup<float>&);
template std::unique_ptr<EpochRunner> lbfgs(const OptimizerSetup<double>&);

} // namespace simdnn
