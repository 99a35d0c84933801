#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

#include "io/message.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {

using Json = nlohmann::json;

/// Parses JSON from a model file. What would cost far more memory than its text is refused first.
inline Json parse_json(std::string_view text, const std::string& name) {
  constexpr int deepest = 8;
  constexpr Index most_values = 5 * limits::columns;
  int depth = 0;
  Index values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth >= 0; ++i) {
    const char c = text[i];
    if (in_string) {
      i += c == '\\' ? 1 : 0;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == ',' && ++values > most_values) {
      fail(name,
           "its header has more than the limit of " + std::to_string(most_values) + " values");
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > deepest) {
      fail(name, "its header is nested too deeply");
    }
  }
  Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) {
    fail(name, "its header is damaged: it is not valid JSON");
  }
  return json;
}

/// A size or an offset. The library's own conversion would take -1 and 1e300.
inline Index to_size(const Json& json, const std::string& name) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > INT64_MAX) {
    fail(name, "its header is damaged: a size or offset is not a whole number from 0");
  }
  return json.get<Index>();
}

/// Calls `read`, and turns a value that is absent or of the wrong type into an `Error`.
template <class Read>
auto checking_json(const std::string& name, const Read& read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    fail(name, "its header is damaged: " + printable(what.substr(what.find(' ') + 1)));
  }
}

} // namespace simdnn::io
