#include "report/charts.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "report/axis.hpp"
#include "text.hpp"

namespace simdnn::cli {
namespace {

// Okabe and Ito's colours, which colour-blind readers can tell apart; grey replaces yellow.
constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                             "#e69f00", "#56b4e9", "#000000", "#8c959f"};
static_assert(distinct_curves == 2 * palette.size(), "each colour is drawn solid, then dashed");

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

Markup line(Point from, Point to, const char* colour, const char* dashes = "none") {
  return element("line", {{"x1", from.x},
                          {"y1", from.y},
                          {"x2", to.x},
                          {"y2", to.y},
                          {"stroke", colour},
                          {"stroke-dasharray", dashes}});
}

/// Two axes, and the rectangle of the picture that they span.
class Frame {
public:
  Frame(Axis x, Axis y, Width width, double height)
      : x_(std::move(x)), y_(std::move(y)),
        width_(width == Width::full ? page_width : page_width / 2), right_(width_ - 24),
        bottom_(top + height) {
    for (const auto& tick : y_.ticks()) {
      left_ = std::max(left_, 32 + label_width(tick.text));
    }
  }

  Point place(Point value) const {
    return {left_ + x_.position(value.x) * (right_ - left_),
            bottom_ - y_.position(value.y) * (bottom_ - top)};
  }
  double width() const { return width_; }
  double left() const { return left_; }
  /// Where the x axis's title ends.
  double end() const { return bottom_ + 44; }

  Markup diagonal() const { return line({left_, bottom_}, {right_, top}, "#57606a", "4 3"); }

  Markup marker(double x, const std::string& text) const {
    const double at = place({x, 1}).x;
    const Anchor anchor = at > right_ - label_width(text) / 2 ? Anchor::end : Anchor::middle;
    return line({at, top}, {at, bottom_}, "#57606a", "4 3") + label(at, top - 9, text, anchor);
  }

  Markup draw() const {
    Markup grid;
    for (const auto& tick : x_.ticks()) {
      const double x = place({tick.value, 1}).x;
      grid += line({x, top}, {x, bottom_}, "#eaeef2") +
              label(x, bottom_ + 13, tick.text, Anchor::middle);
    }
    for (const auto& tick : y_.ticks()) {
      const double y = place({1, tick.value}).y;
      grid +=
          line({left_, y}, {right_, y}, "#eaeef2") + label(left_ - 6, y, tick.text, Anchor::end);
    }
    return grid + line({left_, top}, {left_, bottom_}, "#8c959f") +
           line({left_, bottom_}, {right_, bottom_}, "#8c959f") +
           label((left_ + right_) / 2, bottom_ + 32, x_.title(), Anchor::middle) +
           label(10, (top + bottom_) / 2, y_.title(), Anchor::middle, 90);
  }

private:
  static constexpr double top = 20;

  Axis x_;
  Axis y_;
  double width_;
  double right_;
  double bottom_;
  double left_ = 56;
};

/// The lowest and highest point of each stretch narrower than a pixel: the same picture, spikes
/// included, in a file that does not grow with the epochs.
std::vector<Point> thinned(const std::vector<Point>& points) {
  const auto stretch = static_cast<std::ptrdiff_t>(points.size() / 500);
  if (stretch < 3) {
    return points;
  }
  std::vector<Point> kept;
  for (auto first = points.begin(); first != points.end();) {
    const auto last = first + std::min(stretch, points.end() - first);
    const auto [low, high] =
        std::minmax_element(first, last, [](Point a, Point b) { return a.y < b.y; });
    kept.insert(kept.end(), {*std::min(low, high), *std::max(low, high)});
    first = last;
  }
  return kept;
}

Markup stroke(const std::vector<Point>& places, std::size_t style) {
  const char* colour = palette.at(style % palette.size());
  if (places.size() == 1) {
    return element("circle",
                   {{"cx", places[0].x}, {"cy", places[0].y}, {"r", 3}, {"fill", colour}});
  }
  std::string points;
  for (const Point place : thinned(places)) {
    points += coordinate(place.x) + "," + coordinate(place.y) + " ";
  }
  return element("polyline", {{"points", points},
                              {"fill", "none"},
                              {"stroke", colour},
                              {"stroke-width", 1.6},
                              {"stroke-linejoin", "round"},
                              {"stroke-dasharray", style < palette.size() ? "none" : "5 3"}});
}

Axis value_axis(const std::vector<Series>& curves, Quantity quantity) {
  Range all;
  Range positive;
  for (const Series& curve : curves) {
    for (const Point point : curve.points) {
      all.include(point.y);
      if (point.y > 0) {
        positive.include(point.y);
      }
    }
  }
  if (quantity == Quantity::accuracy) {
    return {"Accuracy", Axis::Kind::percent, all.low, all.high};
  }
  if (positive.high > 100 * positive.low) {
    return {"Loss (log scale)", Axis::Kind::logarithmic, positive.low, positive.high};
  }
  return {"Loss", Axis::Kind::linear, all.low < all.high / 2 ? 0 : all.low, all.high};
}

} // namespace

Markup curve_chart(std::vector<Series> curves, Quantity quantity, Width width,
                   std::optional<double> kept_epoch) {
  std::erase_if(curves, [](const Series& curve) { return curve.points.empty(); });
  double last_epoch = 1;
  double entry_width = 0;
  for (const Series& curve : curves) {
    last_epoch = std::max(last_epoch, curve.points.back().x);
    entry_width = std::max(entry_width, 36 + label_width(curve.name));
  }
  const Frame frame({"Epoch", Axis::Kind::whole, 0, last_epoch}, value_axis(curves, quantity),
                    width, width == Width::full ? 280 : 230);
  Markup content = frame.draw();
  if (kept_epoch) {
    content += frame.marker(*kept_epoch, "kept");
  }

  Point entry{frame.left(), frame.end() + 8};
  for (std::size_t i = 0; i < curves.size(); ++i) {
    std::vector<Point> places;
    for (const Point point : curves[i].points) {
      places.push_back(frame.place(point));
    }
    if (i > 0 && entry.x + entry_width > frame.width()) {
      entry = {frame.left(), entry.y + 18};
    }
    content += stroke(places, i) + stroke({entry, {entry.x + 20, entry.y}}, i) +
               label(entry.x + 26, entry.y, shortened(curves[i].name, 60), Anchor::start);
    entry.x += entry_width;
  }
  return svg(frame.width(), entry.y + 14,
             quantity == Quantity::loss ? "Loss by epoch" : "Accuracy by epoch", content);
}

Markup agreement_chart(const std::vector<Point>& points, const std::string& quantity) {
  Range range;
  for (const Point point : points) {
    range.include(point.x);
    range.include(point.y);
  }
  const auto axis = [&](const std::string& kind) {
    return Axis(kind + shortened(quantity, 40), Axis::Kind::snug, range.low, range.high);
  };
  const Frame frame(axis("True "), axis("Predicted "), Width::half, 350);
  const bool crowded = points.size() > 300;
  Markup dots;
  for (const Point point : points) {
    const Point place = frame.place(point);
    dots += element("circle", {{"cx", place.x}, {"cy", place.y}, {"r", crowded ? 1.8 : 3}});
  }
  return svg(frame.width(), frame.end(), "Predicted against true values",
             frame.draw() +
                 element("g", {{"fill", palette[0]}, {"fill-opacity", crowded ? 0.3 : 0.6}}, dots) +
                 frame.diagonal());
}

} // namespace simdnn::cli
