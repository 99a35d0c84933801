#include "io/table/text.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

namespace simdnn::io {
namespace {

/// The length of the UTF-8 character at `at`, or 0 for a malformed one or NUL.
int character_length(const char* at) {
  const auto byte = [at](int i) { return static_cast<unsigned char>(at[i]); };
  const unsigned lead = byte(0);
  if (lead < 0xC2 || lead > 0xF4) {
    return lead > 0 && lead < 0x80 ? 1 : 0;
  }
  const int length = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
  unsigned code = lead & (0x7FU >> length);
  for (int i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80) {
      return 0;
    }
    code = code << 6U | (byte(i) & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

/// Without an early exit, so that the compiler can vectorise it.
bool is_ascii(std::string_view text) {
  unsigned char highest = 0;
  for (const char c : text) {
    highest = std::max(highest, static_cast<unsigned char>(c - 1)); // NUL wraps round.
  }
  return highest < 0x7F;
}

} // namespace

Text::Text(Bytes bytes, std::string name, const std::string& encoding)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
  if (const auto format = foreign_format(bytes_.view())) {
    fail(name_, "it is not a text table but " + *format);
  }
  if (!encoding.empty()) {
    convert_from(encoding);
  }
  constexpr char dos_end_of_file = 0x1A;
  bytes_.truncate(bytes_.view().find_last_not_of(dos_end_of_file) + 1);
  if (!bytes_.view().ends_with('\n')) {
    bytes_.append("\n");
  }
  view_ = bytes_.view();
  for (const std::string_view mark = "\xEF\xBB\xBF"; view_.starts_with(mark);) {
    view_.remove_prefix(mark.size());
  }
  check_utf8();
}

Index Text::line_of(const char* at) const {
  Index line = 1;
  for (const char* c = begin(); c < at; ++c) {
    const bool lone_return = *c == '\r' && (c + 1 == end() || c[1] != '\n');
    line += *c == '\n' || lone_return ? 1 : 0;
  }
  return line;
}

std::string Text::where(const char* at) const {
  return name_ + ", line " + std::to_string(line_of(at));
}

void Text::convert_from(const std::string& encoding) {
  iconv_t handle = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(handle) == -1) {
    fail(name_, "the encoding " + quote(encoding) + " is unknown; `iconv -l` lists the known ones");
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> closer(handle,
                                                                                 iconv_close);
  Bytes converted;
  // iconv only reads its input, whatever its signature says.
  char* in = const_cast<char*>(bytes_.view().data());
  for (std::size_t in_left = bytes_.view().size(); in_left > 0;) {
    const std::span<char> room = converted.spare(in_left + 16);
    char* out = room.data();
    std::size_t out_left = room.size();
    const bool stopped = iconv(handle, &in, &in_left, &out, &out_left) == SIZE_MAX;
    converted.commit(room.size() - out_left);
    if (stopped && errno != E2BIG) {
      view_ = converted.view();
      fail(where(end()), "this is not " + printable(encoding) + " text; check --encoding");
    }
  }
  bytes_ = std::move(converted);
}

void Text::check_utf8() const {
  constexpr std::size_t stretch = 256;
  for (const char* at = begin(); at < end();) {
    const std::string_view next = view_.substr(at - begin(), stretch);
    const char* const stop = at + next.size();
    if (is_ascii(next)) {
      at = stop;
    }
    while (at < stop) {
      const int length = character_length(at);
      if (*at == '\0') {
        fail(where(at),
             "it holds a NUL byte, as binary files and padded exports do. If the file is "
             "Excel's Unicode text, give --encoding UTF-16");
      }
      if (length == 0) {
        fail(where(at), "this is not UTF-8 text. Name its encoding: Excel's CSV is often "
                        "--encoding windows-1252, and its Unicode text --encoding UTF-16");
      }
      at += length;
    }
  }
}

} // namespace simdnn::io
