#include "io/columns/features.hpp"

#include <algorithm>
#include <stdexcept>

#include "io/columns/levels.hpp"
#include "io/columns/role.hpp"
#include "io/parallel.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

constexpr std::int32_t unseen = -1;

/// Numeric columns that lie side by side in both the table and the features.
struct Run {
  Index col = 0;
  Index feature = 0;
  Index count = 0;
};

struct OneHot {
  const InputColumn* input = nullptr;
  Index col = 0;
  Index feature = 0;
  /// For each row, its category or `unseen`.
  std::vector<std::int32_t> codes = {};
};

struct Plan {
  std::vector<Run> runs;
  std::vector<OneHot> one_hots;
  /// For each feature.
  std::vector<double> fills;
  bool bytes = true;
  bool floats = true;
  Index imputed = 0;
};

void plan_number(Plan& plan, const Table::Contents& table, Index col, double fill) {
  require_numbers(table, col);
  const Index feature = std::ssize(plan.fills);
  plan.fills.push_back(fill);
  if (plan.runs.empty() || plan.runs.back().col + plan.runs.back().count != col ||
      plan.runs.back().feature + plan.runs.back().count != feature) {
    plan.runs.push_back({col, feature, 0});
  }
  ++plan.runs.back().count;

  const ColumnSummary& summary = table.summaries[col];
  const Index gaps = table.rows - summary.numbers;
  plan.imputed += gaps;
  plan.bytes = plan.bytes && summary.bytes && (gaps == 0 || is_byte(fill));
  plan.floats = plan.floats && summary.floats && (gaps == 0 || is_float(fill));
}

Plan make_plan(const Table::Contents& table, const Encoding& encoding,
               std::span<const Index> cols) {
  Plan plan;
  for (std::size_t i = 0; i < cols.size(); ++i) {
    const InputColumn& input = encoding.inputs[i];
    if (!input.categorical) {
      plan_number(plan, table, cols[i], input.fill);
    } else if (input.categories.empty()) {
      throw std::invalid_argument("encode: the encoding has not been fit");
    } else {
      plan.one_hots.push_back({&input, cols[i], std::ssize(plan.fills)});
      plan.fills.resize(plan.fills.size() + input.categories.size());
    }
    if (std::ssize(plan.fills) > limits::columns) {
      fail(table.text.name(), "its columns make more than the limit of " +
                                  std::to_string(limits::columns) + " features; see --ignore");
    }
  }
  return plan;
}

std::vector<std::int32_t> category_codes(const Table::Contents& table, const OneHot& one_hot,
                                         bool exact_text) {
  Levels levels = read_levels(table, one_hot.col, exact_text);
  const LevelIndex categories(one_hot.input->categories, exact_text);
  std::vector<std::int32_t> positions = {categories.find("").value_or(unseen)};
  for (const Level& level : levels.values) {
    positions.push_back(categories.find(level.name).value_or(unseen));
  }
  for (std::int32_t& code : levels.codes) {
    code = positions[code - Levels::missing];
  }
  return std::move(levels.codes);
}

template <class T>
void fill_block(MatrixView<T> features, const Block& block, const Plan& plan) {
  for (const Run& run : plan.runs) {
    for (Index row = 0; row < block.rows(); ++row) {
      std::copy_n(block.byte_row(row) + run.col, run.count, &features(row, run.feature));
    }
    for (Index i = 0; i < run.count; ++i) {
      const std::vector<Slot>& slots = block.wide[run.col + i];
      const double fill = plan.fills[run.feature + i];
      for (Index row = 0; row < std::ssize(slots); ++row) {
        features(row, run.feature + i) =
            static_cast<T>(slots[row].is_number() ? slots[row].number() : fill);
      }
    }
  }
  for (const OneHot& one_hot : plan.one_hots) {
    for (Index row = 0; row < block.rows(); ++row) {
      std::fill_n(&features(row, one_hot.feature), one_hot.input->categories.size(), T{0});
      if (const std::int32_t code = one_hot.codes[block.first_row + row]; code != unseen) {
        features(row, one_hot.feature + code) = 1;
      }
    }
  }
}

template <class T>
Matrix<T> build(const Table::Contents& table, const Plan& plan, const Context& context) {
  const Index width = std::ssize(plan.fills);
  if (const Index bytes = table.rows * width * Index{sizeof(T)}; bytes > limits::unpacked_bytes) {
    fail(table.text.name(), "its " + std::to_string(width) + " features would take " +
                                size_text(static_cast<double>(bytes)) + "; the limit is " +
                                size_text(limits::unpacked_bytes));
  }
  auto features = Matrix<T>::for_overwrite(table.rows, width);
  context.parallel_for(std::ssize(table.blocks), [&](Index i) {
    const Block& block = table.blocks[i];
    fill_block(features.view().row_range(block.first_row, block.rows()), block, plan);
  });
  return features;
}

} // namespace

void encode_features(Samples& samples, const Table::Contents& table, const Encoding& encoding,
                     std::span<const Index> cols, const Context& context) {
  Plan plan = make_plan(table, encoding, cols);
  run_all(context, std::ssize(plan.one_hots), [&](Index i) {
    plan.one_hots[i].codes = category_codes(table, plan.one_hots[i], encoding.exact_text);
  });
  if (plan.bytes) {
    samples.features = build<std::uint8_t>(table, plan, context);
  } else if (plan.floats) {
    samples.features = build<float>(table, plan, context);
  } else {
    samples.features = build<double>(table, plan, context);
  }

  if (plan.imputed > 0) {
    samples.notes.push_back({"imputed " + count_of(plan.imputed, "missing number")});
  }
  std::vector<std::string> surprises;
  for (const OneHot& one_hot : plan.one_hots) {
    for (Index i = 0; i < std::ssize(one_hot.input->categories); ++i) {
      samples.indicator_columns.push_back(one_hot.feature + i);
    }
    if (const Index count = std::ranges::count(one_hot.codes, unseen)) {
      surprises.push_back(one_hot.input->name + " (" + count_of(count, "row") + ")");
    }
  }
  if (!surprises.empty()) {
    samples.notes.push_back({"categories that no training row has: " + list_of(surprises)});
  }
}

} // namespace simdnn::io
