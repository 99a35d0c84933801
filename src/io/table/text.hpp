#pragma once

#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace simdnn::io {

/// A file as valid UTF-8 that has no byte-order mark, holds no NUL and ends in a line feed. The
/// scanners rely on that last line feed instead of testing for the end.
class Text {
public:
  Text(Bytes bytes, std::string name, const std::string& encoding);

  std::string_view view() const { return view_; }
  const char* begin() const { return view_.data(); }
  const char* end() const { return view_.data() + view_.size(); }
  const std::string& name() const { return name_; }

  /// From 1. Takes time: it is for messages.
  Index line_of(const char* at) const;
  /// "iris.csv, line 7"
  std::string where(const char* at) const;

private:
  void convert_from(const std::string& encoding);
  void check_utf8() const;

  std::string name_;
  Bytes bytes_;
  std::string_view view_;
};

} // namespace simdnn::io
