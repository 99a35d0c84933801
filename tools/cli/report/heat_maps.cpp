#include "report/heat_maps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "text.hpp"

namespace simdnn::cli {
namespace {

constexpr int levels = 16; // On each side of white.
constexpr std::size_t longest_name = 30;

std::string colour(long level) {
  constexpr std::array blue{8, 81, 156};
  constexpr std::array red{178, 24, 43};
  const double strength = static_cast<double>(std::abs(level)) / levels;
  std::vector<std::string> channels;
  for (const int full : level < 0 ? red : blue) {
    channels.push_back(fixed(255 + strength * (full - 255), 0));
  }
  return "rgb(" + join(channels, ",") + ")";
}

struct Box {
  double x;
  double y;
  double width;
  double height;
};

/// One path for each colour, in which a cell is a stroke of length and width 1. That takes a sixth
/// of the bytes of a rectangle for each cell.
Markup paint(const Matrix<double>& shades, Box box) {
  std::map<long, std::string> paths;
  for (Index row = 0; row < shades.rows(); ++row) {
    for (Index col = 0; col < shades.cols(); ++col) {
      if (const long level = std::lround(levels * shades(row, col)); level != 0) {
        std::string& path = paths[level];
        path.append("M").append(std::to_string(col)).append(" ");
        path.append(std::to_string(row)).append("h1");
      }
    }
  }
  Markup cells;
  for (const auto& [level, path] : paths) {
    cells += element("path", {{"d", path}, {"stroke", colour(level)}});
  }
  const std::string transform =
      "translate(" + coordinate(box.x) + " " + coordinate(box.y) + ") scale(" +
      fixed(box.width / static_cast<double>(shades.cols()), 3) + " " +
      fixed(box.height / static_cast<double>(shades.rows()), 3) + ") translate(0 .5)";
  return element("g", {{"transform", transform}, {"shape-rendering", "crispEdges"}}, cells) +
         element("rect", {{"x", box.x},
                          {"y", box.y},
                          {"width", box.width},
                          {"height", box.height},
                          {"fill", "none"},
                          {"stroke", "#afb8c1"}});
}

double widest(const std::vector<std::string>& names) {
  double width = 0;
  for (const std::string& name : names) {
    width = std::max(width, label_width(shortened(name, longest_name)));
  }
  return width;
}

double largest_count_width(const Matrix<Index>& counts) {
  const auto values = counts.values();
  return values.empty() ? 0 : label_width(std::to_string(std::ranges::max(values)));
}

double middle_of(Index cell, double start, double size) {
  return start + (static_cast<double>(cell) + 0.5) * size;
}

Markup write_counts(const HeatMap& map, Box first_cell) {
  Markup on_light;
  Markup on_dark;
  for (Index row = 0; row < map.counts.rows(); ++row) {
    for (Index col = 0; col < map.counts.cols(); ++col) {
      if (map.counts(row, col) != 0) {
        (std::abs(map.shades(row, col)) > 0.6 ? on_dark : on_light) +=
            label(middle_of(col, first_cell.x, first_cell.width),
                  middle_of(row, first_cell.y, first_cell.height),
                  std::to_string(map.counts(row, col)), Anchor::middle);
      }
    }
  }
  return on_light + element("g", {{"fill", "white"}}, on_dark);
}

Markup key(double full_shade, double centre, double y) {
  Matrix<double> ramp(1, 2 * levels + 1);
  for (Index col = 0; col < ramp.cols(); ++col) {
    ramp(0, col) = static_cast<double>(col - levels) / levels;
  }
  const std::string size = significant(full_shade, 2);
  return paint(ramp, {centre - 66, y - 5, 132, 10}) +
         label(centre - 72, y, "−" + size, Anchor::end) +
         label(centre + 72, y, "+" + size, Anchor::start);
}

} // namespace

Markup heat_map(const HeatMap& map, const std::string& description) {
  const auto rows = static_cast<double>(map.shades.rows());
  const auto cols = static_cast<double>(map.shades.cols());
  const double left = std::ceil(34 + widest(map.row_names));
  const double narrowest = std::max(26.0, largest_count_width(map.counts) + 6);
  const Box cell{left, 4, std::floor(std::max(narrowest, std::min(72.0, 340 / cols))),
                 std::floor(std::clamp(320 / rows, 18.0, map.full_shade > 0 ? 32.0 : 72.0))};
  const Box area{cell.x, cell.y, cols * cell.width, rows * cell.height};

  Markup content = paint(map.shades, area) + write_counts(map, cell);
  for (Index row = 0; const std::string& name : map.row_names) {
    content += label(left - 6, middle_of(row++, cell.y, cell.height), shortened(name, longest_name),
                     Anchor::end);
  }
  const bool upright = widest(map.column_names) <= cell.width;
  double y = area.y + area.height;
  for (Index col = 0; const std::string& name : map.column_names) {
    const double x = middle_of(col++, cell.x, cell.width);
    content += upright ? label(x, y + 13, shortened(name, longest_name), Anchor::middle)
                       : label(x, y + 8, shortened(name, longest_name), Anchor::end, 50);
  }
  y += upright ? 34 : 26 + 0.72 * widest(map.column_names);

  const double centre = area.x + area.width / 2;
  content += label(centre, y, map.column_title, Anchor::middle) +
             label(10, area.y + area.height / 2, map.row_title, Anchor::middle, 90);
  double right = area.x + area.width + 8;
  if (map.full_shade > 0) {
    y += 26;
    content += key(map.full_shade, std::max(centre, 130.0), y);
    right = std::max({right, centre + 130, 260.0});
  }
  return svg(right, y + 12, description, content);
}

Markup picture_grid(const std::vector<Matrix<double>>& pictures,
                    const std::vector<std::string>& names, const std::string& description) {
  constexpr std::size_t per_row = 8;
  constexpr double pitch = page_width / per_row;
  constexpr double side = pitch - 12;
  const auto rows = static_cast<double>(pictures.front().rows());
  const auto cols = static_cast<double>(pictures.front().cols());
  const double pixel = side / std::max(rows, cols);
  Markup content;
  Box box{0, 0, cols * pixel, rows * pixel};
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    const std::size_t line = i / per_row;
    box.x = 6 + pitch * static_cast<double>(i % per_row);
    box.y = 2 + (box.height + 26) * static_cast<double>(line);
    content += paint(pictures[i], box) + label(box.x + box.width / 2, box.y + box.height + 11,
                                               shortened(names[i], 14), Anchor::middle);
  }
  return svg(pitch * static_cast<double>(std::min(per_row, pictures.size())),
             box.y + box.height + 22, description, content);
}

} // namespace simdnn::cli
