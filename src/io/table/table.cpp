#include "simdnn/io/table.hpp"

#include <zlib.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "io/parallel.hpp"
#include "io/source.hpp"
#include "io/table/contents.hpp"
#include "io/table/fold.hpp"

namespace simdnn::io {
namespace {

std::string fingerprint_of(std::string_view text) {
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return std::to_string(text.size()) + "-" + std::to_string(checksum);
}

ColumnSummary summarise(const std::vector<Block>& blocks, Index col) {
  ColumnSummary summary;
  for (const Block& block : blocks) {
    summary.numbers += block.wide[col].empty() ? block.rows() : 0;
    for (const Slot slot : block.wide[col]) {
      if (slot.is_number()) {
        const double value = slot.number();
        ++summary.numbers;
        summary.whole = summary.whole && value == std::trunc(value);
        summary.bytes = summary.bytes && is_byte(value);
        summary.floats = summary.floats && is_float(value);
      } else {
        summary.placeholders += slot.kind() == CellKind::placeholder ? 1 : 0;
        summary.words += slot.kind() == CellKind::text ? 1 : 0;
      }
    }
  }
  return summary;
}

/// Repeats are numbered as pandas does it: "a", "a.1".
std::vector<std::string> distinct_names(std::span<const std::string> given) {
  std::vector<std::string> names;
  std::unordered_map<std::string, Index> repeats;
  for (const std::string& name : given) {
    const std::string stem = name.empty() ? "column " + std::to_string(names.size() + 1) : name;
    std::string distinct = stem;
    while (!repeats.emplace(distinct, 0).second) {
      distinct = stem + "." + std::to_string(++repeats[stem]);
    }
    names.push_back(std::move(distinct));
  }
  return names;
}

std::string column_text(const Layout& layout, Index col) {
  const std::string& name = layout.names[col];
  return ", column " + std::to_string(col + 1) + (name.empty() ? "" : " (" + printable(name) + ")");
}

/// A spreadsheet's last row of sums would pass for a sample.
void refuse_totals(const Table::Contents& table) {
  const Index last = table.rows - 1;
  const std::string_view word = table.field(last, 0).text;
  const std::string key = name_key(word);
  if (table.rows < 3 || (key != "total" && key != "totals" && key != "grandtotal")) {
    return;
  }
  Index uses = 0;
  table.scan(0, [&](Index, Slot slot) {
    uses += !slot.is_number() && table.field(slot).text == word ? 1 : 0;
    return uses < 2;
  });
  if (uses == 1) {
    fail(table.where(last, 0), "this is a row of totals, not a sample; remove it");
  }
}

} // namespace

Table::Contents::Contents(Bytes bytes, const std::string& name, const TableOptions& options,
                          const Context& context)
    : text(std::move(bytes), name, options.encoding), layout(find_layout(text, options)),
      summaries(layout.width()), surveys(layout.width()) {
  const std::vector<std::string_view> pieces = split_rows(text, layout);
  blocks.resize(pieces.size());
  run_all(context, std::ssize(pieces) + 1, [&](Index task) {
    if (task == 0) {
      fingerprint = fingerprint_of(text.view());
    } else {
      blocks[task - 1] = parse_block(text, layout, pieces[task - 1]);
    }
  });
  std::erase_if(blocks, [](const Block& block) { return block.rows() == 0; });
  for (Block& block : blocks) {
    block.first_row = std::exchange(rows, rows + block.rows());
  }
  if (rows == 0) {
    fail(name, "it has a header but no rows");
  }
  run_all(context, layout.width(), [&](Index col) {
    summaries[col] = summarise(blocks, col);
    if (summaries[col].words > 0) {
      surveys[col] = read_spellings(*this, col, surveyed_values);
    }
  });

  Index used = layout.width();
  while (used > 1 && layout.names[used - 1].empty() && summaries[used - 1].empty()) {
    --used;
  }
  names = distinct_names(std::span(layout.names).first(used));
  refuse_totals(*this);
}

Field Table::Contents::field(Slot slot) const {
  return Scanner{text, layout.delimiter}.field(text.begin() + slot.offset());
}

Field Table::Contents::field(Index row, Index col) const {
  const Block& block = *std::partition_point(
      blocks.begin(), blocks.end(), [&](const Block& b) { return b.first_row + b.rows() <= row; });
  if (const Slot slot = block.at(row - block.first_row, col); !slot.is_number()) {
    return field(slot);
  }
  const Scanner scanner{text, layout.delimiter};
  Record record = scanner.record(block.row_starts[row - block.first_row]);
  if (record.used() > layout.width()) { // It has doubled tabs.
    std::erase(record.cells, "");
  }
  return {.text = record.cells[col]};
}

std::string Table::Contents::where(Index col) const {
  return text.name() + column_text(layout, col);
}

std::string Table::Contents::where(Index row, Index col) const {
  return text.where(field(row, col).text.data()) + column_text(layout, col);
}

Index Table::rows() const {
  return contents_->rows;
}

const std::vector<std::string>& Table::names() const {
  return contents_->names;
}

const std::vector<Note>& Table::notes() const {
  return contents_->layout.notes;
}

const std::string& Table::fingerprint() const {
  return contents_->fingerprint;
}

Table read_table(const std::filesystem::path& path, const TableOptions& options,
                 const Context& context) {
  const std::string name = name_of(path);
  return within_memory(name, [&] {
    return Table(
        std::make_shared<Table::Contents>(Source(path).read_all(), name, options, context));
  });
}

Table parse_table(std::string_view bytes, const std::string& name, const TableOptions& options,
                  const Context& context) {
  return within_memory(name, [&] {
    return Table(std::make_shared<Table::Contents>(Bytes(bytes), name, options, context));
  });
}

} // namespace simdnn::io
