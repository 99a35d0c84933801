#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace simdnn::cli {

struct RunFile {
  /// Relative to the run folder.
  std::string name;
  std::string contents;
};

inline constexpr const char* metrics_file = "metrics.json";
inline constexpr const char* report_file = "report.html";
inline constexpr const char* model_file = "model.safetensors";

/// Every figure that a run may have.
enum class Figure { loss, accuracy, validation_loss, confusion, predictions, weights };
std::string file_of(Figure figure);

/// The place for a run's files, checked and locked before the work starts. It never replaces or
/// removes a file that an earlier run's metrics.json does not list as its own.
class RunFolder {
public:
  /// Throws if the folder cannot be written, is in use, or holds files that must not be replaced.
  explicit RunFolder(const Arguments& args);

  const std::filesystem::path& path() const { return claim_.path; }

  /// Writes all files aside, and only then moves them into place, in the order given.
  void save(const std::vector<RunFile>& files) const;

private:
  /// Ends by unlocking, and by removing the folders it created if they stayed empty.
  struct Claim {
    Claim() = default;
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    bool create(const std::filesystem::path& folder);
    void lock();

    std::filesystem::path path;
    std::vector<std::filesystem::path> created;
    int descriptor = -1;
  };

  void find_earlier_run(bool force);

  Claim claim_;
  std::vector<std::string> earlier_files_;
};

} // namespace simdnn::cli
