#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "nn/engine/flat_gradient.hpp"
#include "nn/optimizer.hpp"
#include "ops/update_rule.hpp"
#include "simdnn/random.hpp"

namespace simdnn {
namespace {

using engine::Totals;

template <class T>
class GradientDescent final : public EpochRunner, engine::GradientSink<T> {
public:
  explicit GradientDescent(const OptimizerSetup<T>& setup)
      : setup_(setup), options_(setup.options), batch_rows_(options_.batch.value_or(full_batch)),
        batches_(ops::ceil_div(setup.engine.rows(), batch_rows_)),
        order_(batches_ > 1 ? setup.engine.rows() : 0),
        shuffle_(options_.seed, Random::Stream::shuffle),
        masks_(options_.seed, Random::Stream::dropout),
        first_(is_adam() || options_.momentum != 0 ? setup.parameters.size() : 0),
        second_(is_adam() ? setup.parameters.size() : 0),
        squares_(options_.l2 > 0 ? setup.parameters.pieces().size() : 0) {
    std::ranges::iota(order_, 0);
    if (options_.all_reduce) {
      shared_.emplace(setup.kernels, setup.parameters, setup.engine, options_.all_reduce);
    }
  }

  std::optional<Totals> run_epoch() override {
    shuffle_.shuffle(order_);
    const std::uint64_t dropout_seed = masks_.bits();
    if (batches_ == 1) {
      return step(setup_.engine.whole_set(dropout_seed));
    }
    Totals totals;
    for (Index index = 0; index < batches_; ++index) {
      totals += step(
          {{order_.data(), ops::part(setup_.engine.rows(), batch_rows_, index)}, dropout_seed});
    }
    return totals;
  }

private:
  bool is_adam() const { return options_.optimizer == Optimizer::adam; }

  double learning_rate() const {
    const double rate = options_.learning_rate.value_or(0);
    if (options_.schedule != Schedule::cosine) {
      return rate;
    }
    const double all_steps =
        static_cast<double>(options_.epochs.value_or(1)) * static_cast<double>(batches_);
    return rate * (1 + std::cos(std::numbers::pi * static_cast<double>(steps_) / all_steps)) / 2;
  }

  Totals step(const engine::Batch& batch) {
    const double rate = learning_rate();
    ++steps_;
    rule_ = is_adam() ? ops::UpdateRule<T>(AdamStep{.number = steps_,
                                                    .rate = rate,
                                                    .l2 = options_.l2,
                                                    .weight_decay = options_.weight_decay})
                      : ops::UpdateRule<T>(
                            SgdStep{rate, options_.momentum, options_.l2, options_.weight_decay});
    Totals totals;
    if (shared_) {
      totals = shared_->sum(batch);
      setup_.engine.for_each_piece([&, sums = shared_->data()](Index piece, int /*thread*/) {
        take(piece, sums + setup_.parameters.pieces()[piece].offset(), totals);
      });
    } else {
      totals = setup_.engine.run(batch, this);
    }
    totals.loss += totals.weight * options_.l2 * std::ranges::fold_left(squares_, 0.0, std::plus());
    return totals;
  }

  void take(Index index, const T* sums, const Totals& totals) override {
    const engine::Piece& piece = setup_.parameters.pieces()[index];
    if (!squares_.empty()) {
      squares_[index] = engine::squared_weights(setup_.kernels, setup_.parameters, piece);
    }
    const auto in_piece = [&](AlignedVector<T>& state) {
      return state.empty() ? nullptr : &state[piece.offset()];
    };
    rule_.apply(setup_.kernels,
                {piece.size(), setup_.parameters.data() + piece.offset(), sums, in_piece(first_),
                 in_piece(second_)},
                static_cast<T>(totals.to_mean()), !piece.is_bias());
    setup_.parameters.refresh(piece);
  }

  OptimizerSetup<T> setup_;
  const TrainOptions& options_;
  Index batch_rows_;
  Index batches_;
  Index steps_ = 0;
  std::vector<Index> order_;
  Random shuffle_;
  Random masks_;
  ops::UpdateRule<T> rule_{SgdStep{}};
  AlignedVector<T> first_;
  AlignedVector<T> second_;
  std::vector<double> squares_; ///< Σw² of each piece, before the step.
  std::optional<engine::FlatGradient<T>> shared_;
};

} // namespace

template <class T>
std::unique_ptr<EpochRunner> gradient_descent(const OptimizerSetup<T>& setup) {
  return std::make_unique<GradientDescent<T>>(setup);
}

template std::unique_ptr<EpochRunner> gradient_descent(const OptimizerSetup<float>&);
template std::unique_ptr<EpochRunner> gradient_descent(const OptimizerSetup<double>&);

} // namespace simdnn
