#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "runtime/cgroup.hpp"
#include "support/fixtures.hpp"

namespace simdnn::test {
namespace {

/// A temporary folder that stands in for /sys/fs/cgroup.
class FakeCgroups {
public:
  FakeCgroups() { REQUIRE(mkdtemp(root_.data()) != nullptr); }
  FakeCgroups(const FakeCgroups&) = delete;
  FakeCgroups& operator=(const FakeCgroups&) = delete;
  ~FakeCgroups() { std::filesystem::remove_all(root_); }

  void write(const std::string& file, const char* text) const {
    const std::filesystem::path path = root_ + '/' + file;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  double cores(const char* membership) const {
    return runtime::cgroup_cpu_limit({root_, membership});
  }
  double bytes(const char* membership) const {
    return runtime::cgroup_memory_limit({root_, membership});
  }

private:
  std::string root_ = std::filesystem::temp_directory_path() / "simdnn-cgroup-XXXXXX";
};

TEST_CASE("cgroup v2: the lowest limit of a group and its ancestors applies") {
  const FakeCgroups cgroups;
  cgroups.write("a/cpu.max", "250000 100000");
  cgroups.write("a/b/cpu.max", "max 100000");
  cgroups.write("a/b/c/cpu.max", "400000 100000");
  cgroups.write("a/b/d/cpu.max", "10000 20000");
  cgroups.write("a/memory.max", "5000000000");
  cgroups.write("a/b/memory.max", "max");
  CHECK(cgroups.cores("0::/a/b/c\n") == 2.5);
  CHECK(cgroups.cores("0::/a/b/d\n") == 0.5);
  CHECK(cgroups.bytes("0::/a/b/c\n") == 5e9);
  CHECK(cgroups.cores("0::/elsewhere\n") == infinity<double>);
}

TEST_CASE(
    "cgroup v1: each controller has its own group, and a container sees its own at the root") {
  const FakeCgroups cgroups;
  cgroups.write("cpu/cpu.cfs_quota_us", "300000");
  cgroups.write("cpu/cpu.cfs_period_us", "100000");
  cgroups.write("cpu/free/cpu.cfs_quota_us", "-1");
  cgroups.write("cpu/free/cpu.cfs_period_us", "100000");
  cgroups.write("cpu/tight/cpu.cfs_quota_us", "100000");
  cgroups.write("cpu/tight/cpu.cfs_period_us", "100000");
  cgroups.write("memory/tight/memory.limit_in_bytes", "1000000");
  const char* membership = "5:cpuset:/tight\n4:cpu,cpuacct:/free\n3:memory:/tight\n";
  CHECK(cgroups.cores(membership) == 3);
  CHECK(cgroups.bytes(membership) == 1e6);
  CHECK(cgroups.cores("4:cpuacct,cpu:/docker/0123abcd\n") == 3);
}

TEST_CASE("cgroup files that are missing or make no sense set no limit") {
  const FakeCgroups cgroups;
  CHECK(cgroups.cores("") == infinity<double>);
  CHECK(cgroups.cores("nonsense") == infinity<double>);
  for (const char* text : {"", "100000", "100000 0", "many 100000"}) {
    cgroups.write("cpu.max", text);
    CHECK(cgroups.cores("0::/\n") == infinity<double>);
  }
}

} // namespace
} // namespace simdnn::test
