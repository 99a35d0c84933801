#include "arguments.hpp"

#include <CLI/CLI.hpp>

#include <functional>
#include <utility>

#include "help.hpp"
#include "settings.hpp"
#include "simdnn/context.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

using Text = const std::string&;
using Reader = std::function<void(Text)>;

constexpr Index most_threads = 1024;
constexpr Index most_seeds = 10'000;

char read_delimiter(Text text) {
  if (text == "tab" || text == "\\t") {
    return '\t';
  }
  if (text != "space" && text.size() != 1) {
    reject(text, "one character, tab or space");
  }
  return text == "space" ? ' ' : text.front();
}

char read_decimal(Text text) {
  if (text != "." && text != ",") {
    reject(text, "a point or a comma");
  }
  return text.front();
}

std::string_view yes_or_no(bool yes) {
  return yes ? "yes" : "no";
}

std::string read_path(Text text) {
  if (text.empty()) {
    reject(text, "a path");
  }
  return text;
}

/// Declares the options of one command, which write to `Arguments` as they are parsed.
class Declaration {
public:
  Declaration(CLI::App& app, Arguments& arguments, Command command, Text name, Text summary,
              Text examples)
      : app_(app.add_subcommand(name, summary)), args_(&arguments), command_(command) {
    app_->footer(examples)->callback([&arguments, command] { arguments.command = command; });
    add("--threads", "N", "Default: SIMDNN_THREADS, or all cores", [&arguments](Text text) {
      arguments.threads = static_cast<int>(read_whole(text, 1, most_threads));
    });
  }

  Declaration& model() {
    Arguments& args = *args_;
    add("MODEL", "", "A safetensors file (a PyTorch state dict too), or a run folder",
        [&args](Text text) { args.model = read_path(text); })
        ->required();
    add("--activation", "NAME", "The activation of a PyTorch state dict", [&args](Text text) {
      args.training.activation = read_activation(text);
      args.given["activation"] = {text};
    });
    return *this;
  }

  Declaration& data() {
    Arguments& args = *args_;
    add("DATA", "", "A delimited text file (.gz too; - is stdin), or a folder of IDX files",
        [&args](Text text) { args.data = read_path(text); })
        ->required();
    declare_columns(args.columns);
    declare_layout(args.table);
    group_ = "Options";
    return *this;
  }

  Declaration& training() {
    Arguments& args = *args_;
    declare_split(args.split);
    group_ = "Training";
    for (const Setting& setting : settings()) {
      add_setting(setting);
    }
    add("--from", "MODEL", "Start from this model's layers, weights and scaling",
        [&args](Text text) { args.model = read_path(text); });
    if (command_ == Command::sweep) {
      add("--seeds", "N", "Runs of each combination, from --seed up (default 3)",
          [&args](Text text) { args.seeds = read_whole(text, 1, most_seeds); });
    }
    return *this;
  }

  Declaration& run_folder() {
    Arguments& args = *args_;
    group_ = "Options";
    add("--out", "DIR", "The run folder (default: a new one under runs/)",
        [&args](Text text) { args.out = read_path(text); });
    return flag("--force", args.force, "Replace an earlier run in that folder");
  }

  Declaration& flag(Text name, bool& target, Text help) {
    app_->add_flag(name, target, help)->group(group_);
    return *this;
  }

private:
  CLI::Option* add(Text name, Text placeholder, Text help, const Reader& read) {
    const auto read_all = [name, read](const CLI::results_t& texts) {
      for (Text text : texts) {
        explain_usage(name + " ", [&] { read(text); });
      }
      return true;
    };
    return app_->add_option(name, read_all, help)->option_text(placeholder)->group(group_);
  }

  void add_setting(const Setting& setting) {
    const std::string name(setting.name);
    const bool may_vary = command_ == Command::sweep && name != "seed";
    const auto read = [&args = *args_, &setting, name, may_vary](Text text) {
      if (args.given.contains(name) && !may_vary) {
        throw UsageError(name == "seed" ? "is given twice: simdnn sweep --seeds N tries several"
                                        : "is given twice: simdnn sweep compares several values");
      }
      setting.read(text, args.training);
      args.given[name].push_back(text);
    };
    add("--" + name, std::string(setting.placeholder), std::string(setting.help), read)->take_all();
  }

  /// An option that the command which repeats a run copies as it was typed.
  CLI::Option* add_for_table(Text name, Text placeholder, Text help, const Reader& read) {
    return add(name, placeholder, help, [&words = args_->table_words, name, read](Text text) {
      read(text);
      words.insert(words.end(), {name, text});
    });
  }

  void add_list(Text name, Text placeholder, Text help, std::vector<std::string>& list) {
    add_for_table(name, placeholder, help, [&list](Text text) {
      const auto items = read_list(text);
      list.append_range(items);
    })->take_all();
  }

  void declare_columns(io::ColumnOptions& columns) {
    group_ = "Columns (by name, or by number from 1)";
    add_for_table("--label", "COL", "The column to predict",
                  [&columns](Text text) { columns.label = text; });
    add_for_table("--task", "NAME", "classify or regress", [&columns](Text text) {
      columns.task = read_choice(text, {Task::classify, Task::regress}, name);
    });
    add_list("--ignore", "COL,...", "Columns to leave out", columns.ignore);
    if (command_ != Command::eval && command_ != Command::predict) {
      add_list("--keep", "COL,...", "Columns to use though they look like ids", columns.keep);
      add_list("--categorical", "COL,...", "Columns whose numbers are categories",
               columns.categorical);
      add_for_table("--weight", "COL", "The column of sample weights",
                    [&columns](Text text) { columns.weight = text; });
      flag("--exact-text", columns.exact_text, "Tell apart values such as yes, Yes and yes.");
    }
  }

  void declare_layout(io::TableOptions& table) {
    group_ = "File layout (guessed unless given)";
    add_for_table("--delimiter", "CHAR", "A character, tab or space",
                  [&table](Text text) { table.delimiter = read_delimiter(text); });
    add_for_table("--decimal", "CHAR", "The decimal mark: . or ,",
                  [&table](Text text) { table.decimal = read_decimal(text); });
    add_for_table("--header", "yes|no", "Whether a line names the columns", [&table](Text text) {
      table.header = read_choice(text, {true, false}, yes_or_no);
    });
    add_for_table("--skip-lines", "N", "Lines above the header or the first row",
                  [&table](Text text) { table.skip_lines = read_whole(text, 0); });
    add_list("--missing", "TEXT,...", "Further spellings of a missing value", table.missing);
    add_for_table("--encoding", "NAME", "Such as latin1 or utf-16 (default UTF-8)",
                  [&table](Text text) { table.encoding = text; });
  }

  void declare_split(SplitArguments& split) {
    group_ = "Held-out rows";
    CLI::Option* file = add_for_table("--test", "FILE", "Test on a second file",
                                      [&split](Text text) { split.test_file = read_path(text); });
    CLI::Option* share =
        add_for_table("--test-fraction", "F", "Test on a stratified random share (default 0.2)",
                      [&split](Text text) { split.test_fraction = read_share(text); });
    CLI::Option* rows =
        add_for_table("--test-rows", "N", "Test on the last N rows",
                      [&split](Text text) { split.test_rows = read_whole(text, 0); });
    file->excludes(share)->excludes(rows);
    share->excludes(rows);
    add("--validation", "F", "Share of the training rows kept for early stopping; 0: none",
        [&split](Text text) { split.validation = read_share(text); });
    add("--split-seed", "N", "Seed of the split alone (default: --seed)",
        [&split](Text text) { split.seed = static_cast<std::uint64_t>(read_whole(text, 0)); });
  }

  CLI::App* app_;
  Arguments* args_;
  Command command_;
  std::string group_ = "Options";
};

void declare_commands(CLI::App& app, Arguments& args) {
  const auto declare = [&](Command command, Text name, Text summary, Text examples) {
    return Declaration(app, args, command, name, summary, examples);
  };
  declare(Command::train, "train", "Train a network, test it and write a run folder", help::train)
      .run_folder()
      .data()
      .training();
  declare(Command::eval, "eval", "Score a model on all rows of the data", help::eval)
      .model()
      .data()
      .flag("--json", args.json, "Print the scores as JSON");
  declare(Command::predict, "predict", "Print a prediction for each row, as CSV", help::predict)
      .model()
      .data()
      .flag("--proba", args.probabilities, "Add a column of probabilities for each class");
  declare(Command::check, "check", "Check the gradients, and that the network learns", help::check)
      .data()
      .training();
  declare(Command::sweep, "sweep", "Compare settings over several seeds", help::sweep)
      .run_folder()
      .data()
      .training();
  declare(Command::info, "info", "Print the version, instruction set and threads", help::info);
}

} // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments args;
  CLI::App app("Trains small neural networks on the CPU.", "simdnn");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", "simdnn " + std::string(version()));
  app.group("Commands")->require_subcommand(0, 1);
  app.footer(help::overview);
  declare_commands(app, args);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (app.get_subcommands().empty()) {
    throw UsageError("name a command: train, eval, predict, check, sweep or info");
  }
  return args;
}

} // namespace simdnn::cli
