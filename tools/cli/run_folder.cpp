#include "run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "experiment.hpp"
#include "json.hpp"
#include "simdnn/io/file.hpp"

namespace simdnn::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* figure_folder = "figures";
constexpr const char* staging_folder = ".simdnn-partial";
constexpr std::array figure_names{"loss",      "accuracy",    "validation-loss",
                                  "confusion", "predictions", "weights"};

std::vector<std::string> possible_files() {
  std::vector<std::string> names{metrics_file, report_file, model_file};
  for (std::size_t i = 0; i < figure_names.size(); ++i) {
    names.push_back(file_of(static_cast<Figure>(i)));
  }
  return names;
}

bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

/// Where files wait until all are written. It replaces what a killed run left there.
class Staging {
public:
  explicit Staging(const fs::path& folder) : path_(folder / staging_folder) {
    fs::remove_all(path_);
    fs::create_directories(path_ / figure_folder);
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const std::string& name) const { return path_ / name; }

private:
  fs::path path_;
};

/// Throws `fs::filesystem_error` unless files can be put there.
void try_writing(const fs::path& folder) {
  const Staging trial(folder);
  if (is_taken(folder / figure_folder)) {
    const Staging trial_of_figures(folder / figure_folder);
  }
}

std::runtime_error unwritable(const fs::path& folder, const fs::filesystem_error& error) {
  return std::runtime_error("cannot write to " + folder.string() + ": " + error.code().message() +
                            " (choose another folder with --out)");
}

} // namespace

std::string file_of(Figure figure) {
  return std::string(figure_folder) + "/" + figure_names.at(static_cast<std::size_t>(figure)) +
         ".svg";
}

RunFolder::Claim::~Claim() {
  std::for_each(created.rbegin(), created.rend(),
                [](const fs::path& made) { rmdir(made.c_str()); });
  if (descriptor >= 0) {
    close(descriptor);
  }
}

bool RunFolder::Claim::create(const fs::path& folder) {
  path = folder;
  fs::path partial;
  bool is_new = false;
  for (const fs::path& step : folder) {
    partial /= step;
    is_new = fs::create_directory(partial);
    if (is_new) {
      created.push_back(partial);
    }
  }
  return is_new;
}

void RunFolder::Claim::lock() {
  descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    created.clear();
    throw std::runtime_error("another run is using " + path.string() +
                             " (choose another folder with --out)");
  }
}

RunFolder::RunFolder(const Arguments& args) {
  try {
    if (args.out) {
      claim_.create(*args.out);
    } else {
      const std::string name = data_name(args.data);
      const std::string stem = "runs/" + name.substr(0, name.find('.', 1)) +
                               (args.command == Command::sweep ? "-sweep-" : "-");
      for (int number = 1;; ++number) {
        const fs::path folder = stem + std::to_string(number);
        if (!is_taken(folder) && claim_.create(folder)) {
          break;
        }
      }
    }
    claim_.lock();
    find_earlier_run(args.force);
    try_writing(path());
  } catch (const fs::filesystem_error& error) {
    throw unwritable(path(), error);
  }
}

void RunFolder::find_earlier_run(bool force) {
  const std::vector<std::string> listed = files_listed_in(path() / metrics_file);
  for (const std::string& name : possible_files()) {
    if (!is_taken(path() / name)) {
      continue;
    }
    if (!std::ranges::contains(listed, name) || fs::is_directory(path() / name)) {
      throw std::runtime_error((path() / name).string() +
                               " is not part of an earlier run, so not even --force replaces it: "
                               "move it, or choose another folder with --out");
    }
    earlier_files_.push_back(name);
  }
  if (!earlier_files_.empty() && !force) {
    throw std::runtime_error(path().string() + " holds an earlier run: add --force to replace it, "
                                               "or choose another folder with --out");
  }
}

void RunFolder::save(const std::vector<RunFile>& files) const {
  try {
    const Staging staging(path());
    std::vector<std::string> stale = earlier_files_;
    for (const RunFile& file : files) {
      io::write_file(staging / file.name, file.contents);
      std::erase(stale, file.name);
    }
    fs::create_directory(path() / figure_folder);
    // First, while the earlier metrics.json still vouches for them.
    for (const std::string& name : stale) {
      fs::remove(path() / name);
    }
    for (const RunFile& file : files) {
      fs::rename(staging / file.name, path() / file.name);
    }
  } catch (const fs::filesystem_error& error) {
    throw unwritable(path(), error);
  }
}

} // namespace simdnn::cli
