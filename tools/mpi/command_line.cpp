#include "command_line.hpp"

#include <CLI/CLI.hpp>

#include "cli/settings.hpp"
#include "cli/values.hpp"

namespace simdnn::mpi {

std::variant<Job, Help> parse_command_line(int argc, const char* const* argv) {
  Job job;
  CLI::App app("Trains one network on several processes, each with a share of the rows.",
               "simdnn-mpi");
  app.footer("Example:\n  mpirun -n 2 simdnn-mpi data/mnist model.safetensors --optimizer lbfgs");
  app.add_option("DATA", job.data, "A folder of IDX files, on every machine")->required();
  app.add_option("MODEL", job.model, "The file that rank 0 writes")->required();
  app.add_flag("--force", job.force, "Replace MODEL if it exists");
  app.add_option("--threads", job.threads, "For each rank (default: the cores it is bound to)")
      ->option_text("N")
      ->check(CLI::Range(1, 1024));
  for (const cli::Setting& setting : cli::settings()) {
    // There are no validation rows, and a share does not know the sizes of the classes.
    if (setting.name == "patience" || setting.name == "class-weight") {
      continue;
    }
    const std::string name = "--" + std::string(setting.name);
    const auto read = [&job, &setting, name](const std::string& text) {
      cli::explain_usage(name + " ", [&] { setting.read(text, job.training); });
    };
    app.add_option_function<std::string>(name, read, std::string(setting.help))
        ->option_text(std::string(setting.placeholder));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success&) {
    return Help{app.help()};
  } catch (const CLI::ParseError& error) {
    throw cli::UsageError(error.what());
  }
  return job;
}

} // namespace simdnn::mpi
