#pragma once

#include <string>
#include <vector>

#include "report/markup.hpp"
#include "simdnn/matrix.hpp"

namespace simdnn::cli {

struct HeatMap {
  /// From −1 (red) through 0 (white) to 1 (blue).
  Matrix<double> shades;
  /// Numbers to write in the cells, or none. Zeros are left out.
  Matrix<Index> counts = {};
  std::vector<std::string> row_names = {};
  std::vector<std::string> column_names = {};
  std::string row_title = {};
  std::string column_title = {};
  /// What a shade of 1 stands for, in a key under the map. 0: no key.
  double full_shade = 0;
};

Markup heat_map(const HeatMap& map, const std::string& description);

/// Small pictures side by side, shaded as in a `HeatMap`, each with its name under it.
Markup picture_grid(const std::vector<Matrix<double>>& pictures,
                    const std::vector<std::string>& names, const std::string& description);

} // namespace simdnn::cli
