#include "run.hpp"

#include <array>

#include "interrupt.hpp"
#include "progress.hpp"
#include "text.hpp"

namespace simdnn::cli {

Run train_and_score(const Job& job, const TrainOptions& options,
                    const std::function<void(const Epoch&)>& watch) {
  const Split& parts = job.experiment.parts;
  const Context& context = job.context;
  const Stopwatch stopwatch;
  Trainer trainer(parts.train, parts.validation, options, context);
  const StopReason stop = trainer.run([&](const Epoch& epoch) {
    watch(epoch);
    return !interrupted();
  });
  Run run{trainer.network(), trainer.history(), trainer.best_epoch(), stop, stopwatch.seconds()};
  if (parts.validation.rows() > 0) {
    run.validation = evaluate(run.network, parts.validation, context);
  }
  if (parts.test.rows() > 0) {
    run.test = evaluate(run.network, parts.test, context);
  }
  return run;
}

std::string describe_ending(const Run& run) {
  constexpr std::array endings{"Finished", "Stopped early", "Interrupted", "Converged"};
  std::string text = std::string(endings.at(static_cast<std::size_t>(run.stop))) + " after " +
                     counted(std::ssize(run.history), "epoch") + " (" + duration(run.seconds) + ")";
  if (run.validation) {
    text += "; kept epoch " + grouped(run.kept_epoch) + ", which had the lowest validation loss";
  }
  return text + ".";
}

} // namespace simdnn::cli
