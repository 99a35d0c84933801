#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "fuzz/targets.hpp"
#include "io/folder.hpp"
#include "simdnn/random.hpp"

namespace simdnn::fuzz {
namespace {

/// Overwrites, removes or repeats a few stretches.
std::string mutate(std::string bytes, Random& random) {
  for (Index edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const Index at = random.below(std::ssize(bytes));
    const Index from = random.below(std::ssize(bytes));
    switch (random.below(4)) {
    case 0:
      bytes[at] = static_cast<char>(random.below(256));
      break;
    case 1:
      bytes[at] = bytes[from];
      break;
    case 2:
      bytes.erase(at, 1 + random.below(8));
      break;
    default:
      bytes.insert(at, bytes.substr(from, 1 + random.below(8)));
    }
  }
  return bytes;
}

/// Every seed must be taken, unless its name starts with "bad".
void replay(const std::string& name, bool (*target)(std::string_view)) {
  Index seeds = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SIMDNN_FUZZ_SEEDS "/" + name)) {
    const std::string file = entry.path().filename();
    CAPTURE(file);
    const std::string seed = test::contents_of(entry.path());
    CHECK(target(seed) != file.starts_with("bad"));
    Random random(seed.size());
    for (int round = 0; round < 200; ++round) {
      CAPTURE(round);
      CHECK_NOTHROW(target(mutate(seed, random)));
    }
    ++seeds;
  }
  CHECK(seeds > 0);
}

TEST_CASE("the table reader takes or cleanly refuses mutated files") {
  replay("table", table);
}

TEST_CASE("the IDX reader takes or cleanly refuses mutated files") {
  replay("idx", idx);
}

TEST_CASE("the model reader takes or cleanly refuses mutated files") {
  replay("model", model);
}

} // namespace
} // namespace simdnn::fuzz
