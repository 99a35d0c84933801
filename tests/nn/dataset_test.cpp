#include <algorithm>

#include "support/samples.hpp"

namespace simdnn::test {
namespace {

/// Rows sorted by class, with this many in each.
Samples sorted_by_class(const std::vector<Index>& counts) {
  Samples samples;
  samples.classes = std::ssize(counts);
  samples.labels.clear();
  for (std::int32_t label = 0; label < samples.classes; ++label) {
    samples.labels.insert(samples.labels.end(), counts[label], label);
  }
  samples.features = Matrix<double>(std::ssize(samples.labels), 1);
  return samples;
}

std::vector<Index> class_counts(const Dataset& data) {
  std::vector<Index> counts(data.classes);
  for (Index row = 0; row < data.rows(); ++row) {
    ++counts[data.labels[data.source_row(row)]];
  }
  return counts;
}

std::vector<Index> source_rows(const Dataset& data) {
  std::vector<Index> rows = row_range(0, data.rows());
  for (Index& row : rows) {
    row = data.source_row(row);
  }
  return rows;
}

std::string error_in(const Dataset& data) {
  return message_of<std::invalid_argument>([&] { validate(data); });
}

TEST_CASE("a subset of a subset refers to the source's rows") {
  const Samples samples;
  const Dataset some = samples.data().subset(std::vector<Index>{9, 3, 7});
  CHECK(source_rows(some.subset(std::vector<Index>{2, 0})) == std::vector<Index>{7, 9});
  CHECK(some.subset({}).rows() == 0);
  CHECK_THROWS_AS(some.subset(std::vector<Index>{3}), std::invalid_argument);
}

TEST_CASE("validate names the row at fault") {
  Samples samples({.weighted = true});
  CHECK_NOTHROW(validate(samples.data()));
  CHECK_NOTHROW(validate(Dataset{}));
  samples.labels[31] = 3;
  CHECK(contains(error_in(samples.data()), "row 31 has label 3"));
  samples.weights[12] = -1;
  CHECK(contains(error_in(samples.data()), "row 12 has weight -1"));
  Samples numbers({.task = Task::regress});
  numbers.targets(8, 2) = not_a_number<double>;
  CHECK(contains(error_in(numbers.data()), "row 8"));
}

TEST_CASE("validate refuses sizes that disagree") {
  const Samples samples({.weighted = true});
  Dataset data = samples.data();
  data.selection = {{40}};
  CHECK(contains(error_in(data), "selected row 40"));
  data.indicator_columns = {5};
  CHECK(contains(error_in(data), "indicator column 5"));
  data.weights = data.weights.first(2);
  CHECK(contains(error_in(data), "2 weights"));
  data.labels = data.labels.first(39);
  CHECK(contains(error_in(data), "39 labels"));
  data.targets = samples.features;
  CHECK(contains(error_in(data), "both"));
}

TEST_CASE("rows sorted by class are split with each class in proportion") {
  const Samples samples = sorted_by_class({50, 100, 0, 250});
  const Split parts = split(samples.data());
  CHECK(class_counts(parts.test) == std::vector<Index>{10, 20, 0, 50});
  CHECK(class_counts(parts.validation) == std::vector<Index>{4, 8, 0, 20});
  CHECK(class_counts(parts.train) == std::vector<Index>{36, 72, 0, 180});
  CHECK(parts.rare_classes.empty());
}

TEST_CASE("a split of a subset holds each of its rows once, in order") {
  for (const Task task : {Task::classify, Task::regress}) {
    const Samples samples({.rows = 200, .outputs = 7, .task = task});
    const Split parts = split(samples.data().subset(row_range(49, 151)), {0.25, 0.3, 5});
    CHECK(parts.test.rows() == 38);
    CHECK(parts.validation.rows() == 34);
    std::vector<Index> all;
    for (const Dataset& part : {parts.train, parts.validation, parts.test}) {
      const std::vector<Index> rows = source_rows(part);
      CHECK(std::is_sorted(rows.begin(), rows.end()));
      all.append_range(rows);
    }
    std::ranges::sort(all);
    CHECK(all == row_range(49, 151));
  }
}

TEST_CASE("the test rows follow the seed, whatever the validation fraction") {
  const Samples samples;
  const Split parts = split(samples.data(), {0.2, 0, 1});
  CHECK(parts.validation.rows() == 0);
  CHECK(parts.test.selection == split(samples.data(), {0.2, 0.5, 1}).test.selection);
  CHECK(parts.test.selection != split(samples.data(), {0.2, 0, 2}).test.selection);
}

TEST_CASE("a class with one row keeps it in training, and is reported") {
  const Samples samples = sorted_by_class({30, 1, 30});
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Split parts = split(samples.data(), {0.6, 0.6, seed});
    CHECK(class_counts(parts.train)[1] == 1);
    CHECK(parts.rare_classes == std::vector<std::int32_t>{1});
  }
}

TEST_CASE("split refuses a fraction out of range") {
  const Samples samples;
  for (const double fraction : {-0.1, 1.0, not_a_number<double>}) {
    CHECK_THROWS_AS(split(samples.data(), {.test_fraction = fraction}), std::invalid_argument);
    CHECK_THROWS_AS(split(samples.data(), {.validation_fraction = fraction}),
                    std::invalid_argument);
  }
}

} // namespace
} // namespace simdnn::test
