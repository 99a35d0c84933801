#include "io/tables.hpp"

#define ZLIB_CONST
#include <zlib.h>

namespace simdnn::test {

Names Loaded::inputs() const {
  Names names;
  for (const io::InputColumn& input : encoding.inputs) {
    names.push_back(input.name);
  }
  return names;
}

Rows Loaded::rows() const {
  const Rows features = features_of(samples);
  const Dataset data = samples.dataset();
  Rows rows;
  for (Index i = 0; i < data.rows(); ++i) {
    const Index row = data.source_row(i);
    rows.push_back(features[row]);
    rows.back().push_back(data.task() == Task::regress ? data.targets(row, 0) : data.labels[row]);
  }
  return rows;
}

Loaded load(const std::string& text, const io::ColumnOptions& columns,
            const io::TableOptions& options) {
  const io::Table table = io::parse_table(text, "t.csv", options);
  const io::ColumnChoice choice = io::choose_columns(table, columns);
  Loaded loaded{.encoding = choice.encoding, .samples = {}, .notes = {}};
  const io::Samples labels = io::encode_labels(table, loaded.encoding);
  io::fit(loaded.encoding, table, labels.dataset());
  loaded.samples = io::encode(table, loaded.encoding);
  for (const auto& notes : {choice.notes, table.notes(), loaded.samples.notes}) {
    for (const io::Note& note : notes) {
      loaded.notes += note.text + " [" + note.option + "]\n";
    }
  }
  return loaded;
}

std::string refusal(const std::string& text, const io::ColumnOptions& columns,
                    const io::TableOptions& options) {
  return message_of<io::Error>([&] { load(text, columns, options); });
}

io::Samples encode_other(const io::Encoding& encoding, const std::string& text, io::Labels labels) {
  return io::encode(io::parse_table(text, "new.csv", io::options_for(encoding)), encoding, labels);
}

Rows features_of(const io::Samples& samples) {
  Rows rows;
  std::visit(
      [&](const auto& matrix) {
        for (Index row = 0; row < matrix.rows(); ++row) {
          const auto values = matrix.values().subspan(row * matrix.cols(), matrix.cols());
          rows.emplace_back(values.begin(), values.end());
        }
      },
      samples.features);
  return rows;
}

std::string repeated(const std::string& text, Index times) {
  std::string all;
  for (Index i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

std::string gzip(const std::string& bytes) {
  z_stream stream = {};
  REQUIRE(deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

} // namespace simdnn::test
