#include <algorithm>
#include <cmath>
#include <map>

#include "nn/strata.hpp"
#include "runtime/require.hpp"
#include "simdnn/dataset.hpp"

namespace simdnn {
namespace {

/// How many rows each group gives: its exact share rounded down, and one more for the largest
/// remainders, with ties drawn at random. No group gives its last row.
std::vector<Index> apportion(const Strata& strata, double fraction, Random& random) {
  Index total = 0;
  for (const std::vector<Index>& stratum : strata) {
    total += std::ssize(stratum);
  }
  std::vector<Index> shares(strata.size());
  if (fraction == 0 || total < 2) {
    return shares;
  }
  const Index wanted =
      std::clamp<Index>(std::llround(fraction * static_cast<double>(total)), 1, total - 1);
  Index missing = wanted;
  std::vector<Index> remainders(strata.size());
  for (std::size_t group = 0; group < strata.size(); ++group) {
    shares[group] = wanted * std::ssize(strata[group]) / total;
    remainders[group] = wanted * std::ssize(strata[group]) % total;
    missing -= shares[group];
  }
  std::multimap<Index, Index, std::greater<>> by_remainder;
  for (const Index group : permutation(std::ssize(strata), random)) {
    by_remainder.emplace(remainders[group], group);
  }
  for (const auto& [remainder, group] : by_remainder) {
    if (missing > 0 && shares[group] + 1 < std::ssize(strata[group])) {
      ++shares[group];
      --missing;
    }
  }
  return shares;
}

/// Moves a share of each group's rows to the result, and marks the groups that are left out.
std::vector<Index> take(Strata& strata, double fraction, Random& random,
                        std::vector<bool>& left_out) {
  const std::vector<Index> shares = apportion(strata, fraction, random);
  std::vector<Index> taken;
  for (std::size_t group = 0; group < strata.size(); ++group) {
    std::vector<Index>& stratum = strata[group];
    if (fraction > 0 && !stratum.empty() && shares[group] == 0) {
      left_out[group] = true;
    }
    taken.insert(taken.end(), stratum.end() - shares[group], stratum.end());
    stratum.resize(stratum.size() - shares[group]);
  }
  return taken;
}

void require_fraction(double fraction, const char* part) {
  require(fraction >= 0 && fraction < 1, "the ", part, " fraction is ", fraction,
          "; it must be at least 0 and under 1");
}

} // namespace

Split split(const Dataset& data, const SplitOptions& options) {
  validate(data);
  require_fraction(options.test_fraction, "test");
  require_fraction(options.validation_fraction, "validation");

  Random random(options.seed, Random::Stream::split);
  Strata strata = shuffled_strata(data, random);
  std::vector<bool> left_out(strata.size());
  // The test rows go first, so that they do not depend on the validation fraction.
  std::vector<Index> test = take(strata, options.test_fraction, random, left_out);
  std::vector<Index> validation = take(strata, options.validation_fraction, random, left_out);
  std::ranges::sort(test);
  std::ranges::sort(validation);

  std::vector<bool> kept(data.rows());
  std::vector<std::int32_t> rare_classes;
  for (std::size_t group = 0; group < strata.size(); ++group) {
    for (const Index row : strata[group]) {
      kept[row] = true;
    }
    if (left_out[group] && !data.labels.empty()) {
      rare_classes.push_back(static_cast<std::int32_t>(group));
    }
  }
  std::vector<Index> train;
  for (Index row = 0; row < std::ssize(kept); ++row) {
    if (kept[row]) {
      train.push_back(row);
    }
  }
  return {data.subset(train), data.subset(validation), data.subset(test), rare_classes};
}

} // namespace simdnn
