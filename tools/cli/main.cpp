#include <array>
#include <csignal>
#include <exception>
#include <new>

#include "commands.hpp"
#include "console.hpp"
#include "simdnn/context.hpp"
#include "text.hpp"
#include "values.hpp"

namespace simdnn::cli {

void commands::info(const Arguments& args) {
  const Context context({.threads = args.threads});
  std::vector<std::string> supported;
  for (const Isa isa : supported_isas()) {
    supported.emplace_back(name(isa));
  }
  print_result("simdnn " + std::string(version()) + "\ninstruction set: " +
               std::string(name(context.isa())) + "\nsupported: " + join(supported, ", ") +
               "\nbf16 in hardware: " + (context.has_bf16() ? "yes" : "no") +
               "\nthreads: " + std::to_string(context.threads()) + "\n");
}

namespace {

enum ExitStatus { done = 0, failed = 1, bad_usage = 2 };

void print_error(const char* message) {
  print_status("simdnn: " + printable(message) + "\n");
}

ExitStatus run(int argc, const char* const* argv) {
  constexpr std::array by_command{commands::train, commands::eval,  commands::predict,
                                  commands::check, commands::sweep, commands::info};
  try {
    if (const auto args = parse_arguments(argc, argv)) {
      by_command.at(static_cast<std::size_t>(args->command))(*args);
    }
    return done;
  } catch (const UsageError& error) {
    print_error(error.what());
    print_status("For options and examples: simdnn --help, simdnn COMMAND --help\n");
    return bad_usage;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return failed;
}

} // namespace
} // namespace simdnn::cli

int main(int argc, char** argv) {
  // A closed pipe or a limit on file size then fails one write, instead of killing a run.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return simdnn::cli::run(argc, argv);
}
