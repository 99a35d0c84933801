#include "report/page.hpp"

#include <utility>

namespace simdnn::cli {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #24292f; background: white;
  max-width: 920px; margin: 40px auto; padding: 0 20px; overflow-wrap: break-word; }
h1 { font-size: 28px; line-height: 1.2; margin: 0; }
h2 { font-size: 19px; margin: 36px 0 12px; padding-bottom: 4px; border-bottom: 1px solid #d0d7de;
  break-after: avoid; }
header p { margin: 6px 0 20px; }
header p, dt, figcaption, footer { color: #57606a; }
dl, dd { margin: 0; }
.headline { display: flex; flex-wrap: wrap; gap: 12px; }
.headline div { flex: 1 0 120px; padding: 10px 16px; background: #f6f8fa; border-radius: 6px; }
.headline dt { font-size: 13px; }
.headline dd { font-size: 25px; font-weight: 600; }
.definitions { columns: 200px; column-gap: 36px; font-size: 14px; }
.definitions div { display: flex; justify-content: space-between; gap: 12px; padding: 3px 0;
  border-bottom: 1px solid #eaeef2; break-inside: avoid; }
.side-by-side { display: flex; flex-wrap: wrap; gap: 24px 36px; align-items: flex-start; }
.side-by-side .side-by-side { width: 100%; }
figure { margin: 0; max-width: 100%; break-inside: avoid; }
svg { display: block; max-width: 100%; height: auto; min-width: 0; }
figcaption { font-size: 13px; margin-top: 6px; width: 280px; min-width: 100%; }
.table { flex: 1 1 340px; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 0 4px 16px; text-align: right; border-bottom: 1px solid #eaeef2; }
th { border-color: #8c959f; vertical-align: bottom; }
td { white-space: nowrap; }
th:first-child, td:first-child { padding-left: 0; text-align: left; white-space: normal; }
ul { margin: 0; padding-left: 20px; }
li::first-letter { text-transform: uppercase; }
pre { padding: 12px 16px; background: #f6f8fa; border-radius: 6px; font-size: 13px;
  white-space: pre-wrap; }
footer { margin-top: 36px; font-size: 13px; }
@media print { body { width: 920px; margin: 0; zoom: 0.76; print-color-adjust: exact; } }
</style>
)";

Markup definition_list(const char* style, const std::vector<Score>& entries) {
  Markup items;
  for (const Score& entry : entries) {
    items += element("div", element("dt", entry.name) + element("dd", entry.value));
  }
  return element("dl", {{"class", style}}, items);
}

} // namespace

Page::Page(std::string title, const std::string& subtitle)
    : title_(std::move(title)),
      body_(element("header", element("h1", title_) + paragraph(subtitle))) {}

void Page::add_section(const std::string& heading, const Markup& content) {
  body_ += Markup::verbatim("\n") + element("section", element("h2", heading) + content);
}

void Page::add_headline(const std::vector<Score>& scores) {
  body_ += definition_list("headline", scores);
}

void Page::add_data_section(const Experiment& experiment) {
  Markup items;
  for (const io::Note& note : experiment.notes) {
    items += element("li", note.text);
  }
  add_section("Data", element("ul", items));
}

Markup Page::figure(Figure which, const Markup& picture, const std::string& caption) {
  figures_.push_back({file_of(which), picture.source() + "\n"});
  const Markup number = element("b", "Figure " + std::to_string(figures_.size()) + ". ");
  return element("figure", picture + element("figcaption", number + caption));
}

std::vector<RunFile> Page::files(const Context& context) const {
  const Markup footer = element("footer", "simdnn " + std::string(version()) + ", " +
                                              std::string(name(context.isa())) + ", " +
                                              counted(context.threads(), "thread"));
  std::vector<RunFile> files = figures_;
  files.push_back({report_file, head + element("title", title_).source() + "\n</head>\n" +
                                    element("body", body_ + footer).source() + "\n</html>\n"});
  return files;
}

Markup paragraph(const std::string& text) {
  return element("p", text);
}

Markup side_by_side(const Markup& pieces) {
  return element("div", {{"class", "side-by-side"}}, pieces);
}

Markup table(const TextTable& rows) {
  Markup lines;
  for (const auto& row : rows) {
    Markup cells;
    for (const std::string& cell : row) {
      cells += element(&row == &rows.front() ? "th" : "td", cell);
    }
    lines += element("tr", cells);
  }
  return element("div", {{"class", "table"}}, element("table", lines));
}

Markup definitions(const std::vector<Score>& entries) {
  return definition_list("definitions", entries);
}

Markup shell_command(const std::string& introduction, const std::string& command) {
  return paragraph(introduction) + element("pre", command);
}

} // namespace simdnn::cli
