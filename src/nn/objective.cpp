#include "simdnn/objective.hpp"

#include "nn/compatible.hpp"
#include "nn/engine/flat_gradient.hpp"
#include "nn/in_precision.hpp"
#include "runtime/float_mode.hpp"
#include "simdnn/random.hpp"

namespace simdnn {
namespace {

template <class T>
class TypedObjective {
public:
  TypedObjective(runtime::Machine& machine, const Network& network, const Dataset& data,
                 const TrainOptions& options)
      : parameters_(machine.kernels<T>(), network),
        engine_(machine, parameters_, network, data, options, full_batch,
                engine::Purpose::training),
        gradient_(machine.kernels<T>(), parameters_, engine_, {}), l2_(options.l2),
        dropout_seed_(Random(options.seed, Random::Stream::dropout).bits()) {}

  double operator()(std::span<const double> values, std::span<double> gradient) {
    const runtime::FlushDenormals flush;
    parameters_.assign(values);
    const double loss = gradient_.objective(engine_.whole_set(dropout_seed_), l2_).loss;
    if (!gradient.empty()) {
      parameters_.list(gradient_.data(), gradient);
    }
    return loss;
  }

private:
  engine::Parameters<T> parameters_;
  engine::Engine<T> engine_;
  engine::FlatGradient<T> gradient_;
  double l2_;
  std::uint64_t dropout_seed_;
};

} // namespace

struct Objective::State {
  State(const Network& network, const Dataset& data, const TrainOptions& options, Context shared)
      : context(std::move(shared)), count(network.parameter_count()),
        typed(make_in_precision<TypedObjective>(options.precision, context.machine(), network, data,
                                                options)) {}

  Context context;
  Index count;
  InPrecision<TypedObjective> typed;
};

Objective::Objective(const Network& network, const Dataset& data, const TrainOptions& options,
                     const Context& context) {
  const TrainOptions checked = resolve({.start = network,
                                        .l2 = options.l2,
                                        .dropout = options.dropout,
                                        .balance_classes = options.balance_classes,
                                        .seed = options.seed,
                                        .precision = options.precision,
                                        .zero_skipping = options.zero_skipping},
                                       data);
  state_ = std::make_unique<State>(network, data, checked, context);
}

Objective::Objective(Objective&&) noexcept = default;
Objective& Objective::operator=(Objective&&) noexcept = default;
Objective::~Objective() = default;

double Objective::operator()(std::span<const double> parameters, std::span<double> gradient) {
  const Index count = state_->count;
  require(std::ssize(parameters) == count && (gradient.empty() || std::ssize(gradient) == count),
          "the network has ", count, " parameters, but the arrays hold ", parameters.size(),
          " and ", gradient.size(), " values");
  return std::visit([&](auto& typed) { return typed(parameters, gradient); }, state_->typed);
}

} // namespace simdnn
