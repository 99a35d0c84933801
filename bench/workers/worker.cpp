// Answers the harness, one line of JSON for each line it sends; harness/contest.py has the
// protocol. Given a `Work` as its argument instead, it times that alone, for use under a profiler.

#include "worker.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include <nlohmann/json.hpp>

namespace bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Work, kind, variant, folder, precision, m, n, k,
                                                transpose_a, transpose_b, sizes, activation,
                                                optimizer, rate, batch, epochs, dropout, l2,
                                                regress, pixels)

void read_exactly(const std::string& path, std::span<std::byte> bytes) {
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file || file.peek() != std::ifstream::traits_type::eof()) {
    throw std::runtime_error(path + " does not hold " + std::to_string(bytes.size()) + " bytes");
  }
}

namespace {

using nlohmann::json;

/// Calls the job at least once. The clock is read between batches, so that it costs tiny jobs
/// nothing.
double seconds_per_call(const Job& job, double budget) {
  const auto start = std::chrono::steady_clock::now();
  Index calls = 0;
  for (;;) {
    const Index batch = 1 + calls / 4;
    for (Index call = 0; call < batch; ++call) {
      job.run();
    }
    calls += batch;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (spent.count() >= budget) {
      return spent.count() / static_cast<double>(calls);
    }
  }
}

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

void write_output(const Job& job, const std::string& path) {
  const std::vector<double> values = job.output();
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()),
             static_cast<std::streamsize>(values.size() * sizeof(double)));
}

void serve() {
  Job job;
  for (std::string line; std::getline(std::cin, line);) {
    const json request = json::parse(line);
    json reply;
    if (request.contains("work")) {
      const auto work = request["work"].get<Work>();
      job = prepare(work);
      reply["seconds"] = seconds_per_call(job, 0);
      reply["version"] = library_version();
      reply["prepare_seconds"] = job.prepare_seconds;
      reply["peak_gflops"] = job.peak_gflops;
      write_output(job, work.folder + "/output");
    } else {
      if (request["warm_up"] > 0) {
        seconds_per_call(job, request["warm_up"]);
      }
      reply["seconds"] = seconds_per_call(job, request["budget"]);
    }
    reply["megabytes"] = peak_megabytes();
    std::cout << reply << '\n' << std::flush;
  }
}

void time_alone(const Work& work) {
  const Job job = prepare(work);
  std::vector<double> seconds(21);
  std::generate(seconds.begin(), seconds.end(), [&] { return seconds_per_call(job, 0.05); });
  std::ranges::sort(seconds);
  const double median = seconds[seconds.size() / 2];
  std::cout << "median " << median * 1e6 << " us, best " << seconds.front() * 1e6 << " us";
  if (work.k > 0) {
    std::cout << ", " << 2e-9 * static_cast<double>(work.m * work.n * work.k) / median
              << " GFLOP/s";
  }
  std::cout << '\n';
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
  try {
    if (argc > 1) {
      bench::time_alone(nlohmann::json::parse(argv[1]).get<bench::Work>());
    } else {
      bench::serve();
    }
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 1;
  }
}
