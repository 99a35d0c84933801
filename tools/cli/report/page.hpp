#pragma once

#include <string>
#include <vector>

#include "experiment.hpp"
#include "report/markup.hpp"
#include "run_folder.hpp"
#include "scores.hpp"
#include "text.hpp"

namespace simdnn::cli {

/// A report.html that needs no other file and runs no script, built from top to bottom.
class Page {
public:
  Page(std::string title, const std::string& subtitle);

  void add_section(const std::string& heading, const Markup& content);
  /// Large figures that lead the page.
  void add_headline(const std::vector<Score>& scores);
  /// What was understood about the data.
  void add_data_section(const Experiment& experiment);

  /// A numbered figure to put in a section. It also becomes a file of its own.
  Markup figure(Figure which, const Markup& picture, const std::string& caption);

  /// The figures' files, then the page.
  std::vector<RunFile> files(const Context& context) const;

private:
  std::string title_;
  Markup body_;
  std::vector<RunFile> figures_;
};

Markup paragraph(const std::string& text);
/// Pieces that share a line where the page is wide enough.
Markup side_by_side(const Markup& pieces);
Markup table(const TextTable& rows);
/// Names with their values, in columns.
Markup definitions(const std::vector<Score>& entries);
Markup shell_command(const std::string& introduction, const std::string& command);

} // namespace simdnn::cli
