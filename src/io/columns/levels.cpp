#include "io/columns/levels.hpp"

#include <algorithm>
#include <utility>

#include "io/table/fold.hpp"

namespace simdnn::io {
namespace {

/// What the spellings of one value share. Case tells short codes apart ("a", "Co"), not words.
std::string level_key(const std::string& name, bool exact_text) {
  if (const auto number = parse_plain_number(name, '.')) {
    return number_text(*number);
  }
  std::string word = fold_case(name);
  if (word.ends_with('.') && word.size() > 2) {
    word.pop_back();
  }
  return !exact_text && (name.size() > 2 || word == "no") ? word : name;
}

} // namespace

Levels read_levels(const Table::Contents& table, Index col, bool exact_text, Index most) {
  const Levels& survey = table.surveys[col];
  const bool suffices = std::ssize(survey.codes) == table.rows || std::ssize(survey.values) > most;
  Levels levels = suffices ? survey : read_spellings(table, col, most);
  if (std::ssize(levels.codes) < table.rows) {
    return levels;
  }
  const std::vector<Level> spellings = std::exchange(levels.values, {});
  std::unordered_map<std::string, std::int32_t> positions;
  std::vector<std::int32_t> new_codes;
  std::vector<Index> best_counts;
  for (const Level& spelling : spellings) {
    const auto [entry, is_new] = positions.try_emplace(level_key(spelling.name, exact_text),
                                                       static_cast<std::int32_t>(positions.size()));
    const std::int32_t code = entry->second;
    new_codes.push_back(code);
    if (is_new) {
      levels.values.push_back(spelling);
      best_counts.push_back(spelling.count);
      continue;
    }
    Level& level = levels.values[code];
    level.count += spelling.count;
    std::string rarer = spelling.name;
    if (spelling.count > best_counts[code]) {
      best_counts[code] = spelling.count;
      std::swap(rarer, level.name);
    }
    if (rarer != level.name) {
      levels.merged.emplace(rarer, level.name);
    }
  }
  for (std::int32_t& code : levels.codes) {
    code = code == Levels::missing ? code : new_codes[code];
  }
  return levels;
}

std::optional<Note> merge_note(const Levels& levels, const std::string& column) {
  if (!levels.merged) {
    return std::nullopt;
  }
  return Note{"in " + printable(column) + ", " + quote(levels.merged->first) + " counts as " +
                  quote(levels.merged->second),
              "--exact-text"};
}

void sort_names(std::vector<std::string>& names) {
  const auto number = [](const std::string& name) { return parse_plain_number(name, '.'); };
  const bool numeric = std::ranges::all_of(
      names, [&](const std::string& name) { return name.empty() || number(name); });
  std::ranges::sort(names, [&](const std::string& a, const std::string& b) {
    return numeric ? number(a) < number(b) : a < b;
  });
}

LevelIndex::LevelIndex(std::span<const std::string> names, bool exact_text)
    : exact_text_(exact_text) {
  for (std::int32_t i = 0; i < std::ssize(names); ++i) {
    positions_.emplace(level_key(names[i], exact_text), i);
  }
}

std::optional<std::int32_t> LevelIndex::find(const std::string& name) const {
  const auto found = positions_.find(level_key(name, exact_text_));
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace simdnn::io
