#include <unistd.h>

#include <exception>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/text.hpp"
#include "cli/values.hpp"
#include "command_line.hpp"
#include "shares.hpp"
#include "simdnn/io/idx.hpp"
#include "simdnn/io/model_file.hpp"
#include "simdnn/metrics.hpp"
#include "simdnn/trainer.hpp"
#include "world.hpp"

namespace simdnn::mpi {
namespace {

void require_place_for_model(const Job& job) {
  const auto path = std::filesystem::absolute(job.model);
  if (std::filesystem::is_directory(path) || access(path.parent_path().c_str(), W_OK) != 0 ||
      !std::filesystem::is_directory(path.parent_path())) {
    throw std::runtime_error("cannot write " + job.model + ": name a file in a writable folder");
  }
  if (!job.force && std::filesystem::exists(path)) {
    throw std::runtime_error(job.model + " exists: add --force to replace it");
  }
}

void require_same_data(const io::IdxData& data, const Job& job, const World& world) {
  for (const Index size : {data.train_rows, data.train.dataset().cols(), data.train.classes}) {
    if (world.min(size) != -world.min(-size)) {
      throw std::runtime_error(job.data + " does not hold the same data for every rank");
    }
  }
  if (data.train_rows < world.size()) {
    throw std::runtime_error(job.data + " has fewer training rows than there are ranks");
  }
}

/// The best that all have. Each rank updates its own copy of the weights, and with different
/// instruction sets the copies would drift apart.
Isa common_isa(const World& world) {
  return static_cast<Isa>(world.min(static_cast<Index>(default_context().isa())));
}

void run_with_progress(Trainer& trainer) {
  cli::Progress progress("epoch", trainer.options().epochs.value_or(1));
  trainer.run([&](const Epoch& epoch) {
    if (progress.is_due(epoch.number)) {
      progress.show(epoch.number, "loss " + cli::significant(epoch.loss) + "  accuracy " +
                                      cli::percent(epoch.accuracy));
    }
    return true;
  });
}

void train(const Job& job, const World& world) {
  if (world.leads()) {
    require_place_for_model(job);
  }
  const Context context({.threads = job.threads, .isa = common_isa(world)});
  const io::IdxData data = io::read_idx(job.data, {world.rank(), world.size()}, context);
  require_same_data(data, job, world);
  const Dataset share = data.train.dataset();
  Trainer trainer(share, {}, options_for_share(job.training, share, data.train_rows, world),
                  context);
  cli::print_status("rank " + std::to_string(world.rank()) + ": " + cli::grouped(share.rows()) +
                    " of " + cli::counted(data.train_rows, "row") + ", batches of " +
                    cli::grouped(trainer.options().batch.value_or(0)) + ", " +
                    cli::counted(context.threads(), "thread") + "\n");
  if (!world.leads()) {
    trainer.run();
    return;
  }

  run_with_progress(trainer);
  io::SavedModel model{.network = trainer.network(), .image = data.image};
  model.encoding.classes = data.classes;
  io::save_model(job.model, model);
  const Metrics test = evaluate(model.network, data.test.dataset(), context);
  cli::print_result("Test accuracy " + cli::percent(test.accuracy, 2) + ", loss " +
                    cli::significant(test.loss) + "\nModel: " + job.model + "\n");
}

int run(int argc, const char* const* argv, const World& world) {
  try {
    const auto request = parse_command_line(argc, argv);
    if (const auto* job = std::get_if<Job>(&request)) {
      train(*job, world);
    } else if (world.leads()) {
      cli::print_result(std::get<Help>(request).text);
    }
    return 0;
  } catch (const cli::UsageError& error) {
    if (world.leads()) {
      cli::print_status("simdnn-mpi: " + cli::printable(error.what()) + " (see --help)\n");
    }
    return 2;
  } catch (const std::exception& error) {
    cli::print_status("simdnn-mpi: rank " + std::to_string(world.rank()) + ": " +
                      cli::printable(error.what()) + "\n");
    world.abort();
  }
}

} // namespace
} // namespace simdnn::mpi

int main(int argc, char** argv) {
  const simdnn::mpi::World world(argc, argv);
  return simdnn::mpi::run(argc, argv, world);
}
