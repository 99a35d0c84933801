#include "simdnn/io/encoding.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

#include "io/columns/levels.hpp"
#include "io/columns/match.hpp"

namespace simdnn::io {
namespace {

/// Quicker than `std::vector<bool>`.
using Flags = std::vector<std::uint8_t>;

/// Whether each of the table's rows is in `train`.
Flags training_rows(const Table::Contents& table, const Dataset& train) {
  Flags chosen(table.rows);
  for (Index i = 0; i < train.rows(); ++i) {
    const Index row = train.source_row(i);
    if (row < 0 || row >= table.rows) {
      throw std::invalid_argument("fit: the training rows are not rows of this table");
    }
    chosen[row] = 1;
  }
  return chosen;
}

struct Mean {
  double sum = 0;
  Index count = 0;
  /// Sums are taken from the first value, so that a constant column's mean is that constant.
  double origin = 0;

  void add(double value) {
    origin = count++ == 0 ? value : origin;
    sum += value - origin;
  }
  double value() const {
    const double mean = count > 0 ? origin + sum / static_cast<double>(count) : 0;
    return std::isfinite(mean) ? mean : origin;
  }
};

/// The means of all columns at once, as bytes lie row by row.
std::vector<Mean> column_means(const Table::Contents& table, const Flags& chosen) {
  const Index width = table.layout.width();
  std::vector<Mean> means(width);
  std::vector<std::uint32_t> sums(width);
  for (const Block& block : table.blocks) {
    Index count = 0;
    std::ranges::fill(sums, 0);
    for (Index row = 0; row < block.rows(); ++row) {
      if (chosen[block.first_row + row]) {
        ++count;
        std::transform(sums.begin(), sums.end(), block.byte_row(row), sums.begin(), std::plus());
      }
    }
    for (Index col = 0; col < width; ++col) {
      Mean mean = means[col]; // A copy can stay in registers.
      const std::vector<Slot>& slots = block.wide[col];
      if (slots.empty()) {
        mean.sum += sums[col] - static_cast<double>(count) * mean.origin;
        mean.count += count;
      }
      for (Index row = 0; row < std::ssize(slots); ++row) {
        if (chosen[block.first_row + row] && slots[row].is_number()) {
          mean.add(slots[row].number());
        }
      }
      means[col] = mean;
    }
  }
  return means;
}

std::vector<std::string> categories_in(const Levels& levels, const Flags& chosen) {
  Flags seen(levels.values.size() + 1);
  std::vector<std::string> names;
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    const std::int32_t code = levels.codes[row];
    if (chosen[row] && !seen[code - Levels::missing]) {
      seen[code - Levels::missing] = 1;
      names.push_back(code == Levels::missing ? "" : levels.values[code].name);
    }
  }
  sort_names(names);
  return names;
}

} // namespace

std::vector<std::string> Encoding::feature_names() const {
  std::vector<std::string> names;
  for (const InputColumn& input : inputs) {
    if (!input.categorical) {
      names.push_back(input.name);
    }
    for (const std::string& category : input.categories) {
      names.push_back(input.name + "=" + (category.empty() ? "NA" : category));
    }
  }
  return names;
}

std::vector<std::string> Encoding::ignored() const {
  std::unordered_set<std::string_view> used = {label, weight};
  for (const InputColumn& input : inputs) {
    used.insert(input.name);
  }
  std::vector<std::string> names = columns;
  std::erase_if(names, [&](const std::string& name) { return used.contains(name); });
  return names;
}

void fit(Encoding& encoding, const Table& table, const Dataset& train) {
  const Table::Contents& contents = table.contents();
  if (train.rows() == 0) {
    fail(contents.text.name(), "no rows are left for training");
  }
  const Flags chosen = training_rows(contents, train);
  const std::vector<Mean> means = column_means(contents, chosen);
  const Match match = match_columns(contents, encoding, Labels::ignored);
  for (std::size_t i = 0; i < encoding.inputs.size(); ++i) {
    InputColumn& input = encoding.inputs[i];
    if (input.categorical) {
      input.categories =
          categories_in(read_levels(contents, match.inputs[i], encoding.exact_text), chosen);
    } else {
      input.fill = means[match.inputs[i]].value();
    }
  }
}

TableOptions options_for(const Encoding& encoding, TableOptions options) {
  const auto append = [](std::vector<std::string>& list, const std::vector<std::string>& more) {
    list.append_range(more);
  };
  append(options.missing, encoding.missing);
  if (encoding.has_header) {
    append(options.expected_names, encoding.columns);
  }
  append(options.expected_values, encoding.classes);
  for (const InputColumn& input : encoding.inputs) {
    append(options.expected_values, input.categories);
  }
  return options;
}

} // namespace simdnn::io
