#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace simdnn::cli {

/// A piece of HTML or SVG. Strings are escaped on the way in, so users' text stays text.
class Markup {
public:
  Markup() = default;
  Markup(const std::string& text);
  Markup(const char* text) : Markup(std::string(text)) {}
  /// For markup written in this program, never for data.
  static Markup verbatim(std::string source);

  const std::string& source() const { return source_; }
  Markup& operator+=(const Markup& more);

private:
  std::string source_;
};

Markup operator+(Markup left, const Markup& right);

struct Attribute {
  Attribute(std::string_view name, const std::string& value) : name(name), value(value) {}
  Attribute(std::string_view name, double value);

  std::string_view name;
  Markup value;
};

Markup element(std::string_view tag, std::initializer_list<Attribute> attributes,
               const Markup& content = {});
Markup element(std::string_view tag, const Markup& content);

/// In pixels, as all sizes here.
inline constexpr double page_width = 880;

/// A position in a picture, to a tenth of a pixel.
std::string coordinate(double value);

enum class Anchor { start, middle, end };

/// SVG text, centred on `y`, and turned about its anchor by `degrees` anticlockwise.
Markup label(double x, double y, const std::string& text, Anchor anchor, double degrees = 0);
/// Room enough for the text as a `label`.
double label_width(std::string_view text);

/// A picture that is valid both as a file and inside a page.
Markup svg(double width, double height, const std::string& description, const Markup& content);

} // namespace simdnn::cli
