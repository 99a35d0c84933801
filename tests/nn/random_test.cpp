#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/samples.hpp"

namespace simdnn::test {
namespace {

// The values come from a separate implementation of SplitMix64 and xoshiro256** in Python.
TEST_CASE("Random gives the same numbers everywhere") {
  Random random(42);
  CHECK(random.bits() == 1865750160070900731U);
  CHECK(random.uniform() == 0.3681487117972979);
  CHECK(random.below(1000) == 765);
  CHECK(random.normal() == 0.4388260842515012);
}

TEST_CASE("seeds and streams give different numbers") {
  using enum Random::Stream;
  std::set<std::uint64_t> seen;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    for (const Random::Stream stream : {general, split, initialisation, shuffle, dropout, checks}) {
      Random random(seed, stream);
      seen.insert({random.bits(), random.bits(), random.bits()});
    }
  }
  CHECK(seen.size() == 10 * 6 * 3);
}

TEST_CASE("normal() follows the normal distribution") {
  constexpr Index draws = 200'000;
  Random random(1);
  std::vector<double> values(draws);
  std::generate(values.begin(), values.end(), [&] { return random.normal(); });
  for (const double x : {-3.0, -2.0, -1.0, 0.0, 0.5, 1.5, 3.0}) {
    const double expected = std::erfc(-x / std::sqrt(2.0)) / 2;
    const auto below = std::ranges::count_if(values, [=](double v) { return v < x; });
    CHECK(close(static_cast<double>(below) / draws, expected,
                {4 * std::sqrt(expected * (1 - expected) / draws)}));
  }
}

TEST_CASE("shuffle reaches every order equally often") {
  Random random(2);
  std::map<std::vector<Index>, double> counts;
  for (int i = 0; i < 24'000; ++i) {
    std::vector<Index> order = row_range(0, 4);
    random.shuffle(order);
    ++counts[order];
  }
  CHECK(counts.size() == 24);
  for (const auto& [order, count] : counts) {
    CHECK(close(count, 1000, {130}));
  }
  CHECK_THROWS_AS(random.below(0), std::invalid_argument);
}

} // namespace
} // namespace simdnn::test
