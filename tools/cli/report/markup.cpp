#include "report/markup.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "text.hpp"

namespace simdnn::cli {

Markup::Markup(const std::string& text) {
  for (const char byte : printable(text)) {
    switch (byte) {
    case '&':
      source_ += "&amp;";
      break;
    case '<':
      source_ += "&lt;";
      break;
    case '>':
      source_ += "&gt;";
      break;
    case '"':
      source_ += "&quot;";
      break;
    default:
      source_ += byte;
    }
  }
}

Markup Markup::verbatim(std::string source) {
  Markup markup;
  markup.source_ = std::move(source);
  return markup;
}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

Markup operator+(Markup left, const Markup& right) {
  left += right;
  return left;
}

Attribute::Attribute(std::string_view name, double value) : Attribute(name, coordinate(value)) {}

Markup element(std::string_view tag, std::initializer_list<Attribute> attributes,
               const Markup& content) {
  std::string source = "<";
  source += tag;
  for (const Attribute& attribute : attributes) {
    source.append(" ").append(attribute.name).append("=\"");
    source.append(attribute.value.source()).append("\"");
  }
  source.append(">").append(content.source()).append("</").append(tag).append(">");
  return Markup::verbatim(std::move(source));
}

Markup element(std::string_view tag, const Markup& content) {
  return element(tag, {}, content);
}

std::string coordinate(double value) {
  return exact(std::round(10 * value) / 10);
}

Markup label(double x, double y, const std::string& text, Anchor anchor, double degrees) {
  constexpr std::array anchors{"start", "middle", "end"};
  std::string transform = "translate(" + coordinate(x) + " " + coordinate(y) + ")";
  if (degrees != 0) {
    transform += " rotate(" + coordinate(-degrees) + ")";
  }
  return element("text",
                 {{"transform", transform},
                  {"dy", ".35em"},
                  {"text-anchor", anchors.at(std::to_underlying(anchor))}},
                 text);
}

double label_width(std::string_view text) {
  return 7.2 * static_cast<double>(width_of(text));
}

Markup svg(double width, double height, const std::string& description, const Markup& content) {
  const Markup background =
      element("rect", {{"width", width}, {"height", height}, {"fill", "white"}});
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"width", width},
                  {"height", height},
                  {"viewBox", "0 0 " + coordinate(width) + " " + coordinate(height)},
                  {"role", "img"},
                  {"aria-label", description},
                  {"font-family", "Helvetica, Arial, sans-serif"},
                  {"font-size", 12},
                  {"fill", "#24292f"}},
                 background + content);
}

} // namespace simdnn::cli
