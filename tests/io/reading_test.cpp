#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cmath>

#include "io/folder.hpp"
#include "io/tables.hpp"
#include "simdnn/io/limits.hpp"
#include "simdnn/random.hpp"
#include "support/child_process.hpp"

namespace simdnn::test {
namespace {

const std::string small = "x,y\n1,p\n2,q\n";

std::string failure(const std::filesystem::path& path) {
  return message_of<io::Error>([&] { io::read_table(path); });
}

TEST_CASE("plain, gzipped and joined files give the same table and fingerprint") {
  const Folder folder;
  const io::Table plain = io::read_table(folder.write("a.csv", small));
  CHECK(plain.rows() == 2);
  for (const std::string& packed : {gzip(small), gzip("x,y\n1,") + gzip("p\n2,q\n")}) {
    CHECK(io::read_table(folder.write("b", packed)).fingerprint() == plain.fingerprint());
  }
  CHECK(io::parse_table("x,y\n1,p\n3,q\n", "t").fingerprint() != plain.fingerprint());
}

TEST_CASE("a dash reads standard input" * doctest::test_suite("native")) {
  CHECK(holds_in_child([] {
    std::array<int, 2> ends{};
    const std::string packed = gzip(small);
    return pipe(ends.data()) == 0 && write(ends[1], packed.data(), packed.size()) > 0 &&
           ::close(ends[1]) == 0 && dup2(ends[0], STDIN_FILENO) == 0 &&
           io::read_table("-").rows() == 2;
  }));
}

TEST_CASE("a file that cannot be read is named, with the cause") {
  const Folder folder;
  CHECK(contains(failure(folder.path() / "absent.csv"), "absent.csv: No such file"));
  CHECK(contains(failure(folder.path()), "it is a folder"));
  std::string packed = gzip(small);
  CHECK(contains(failure(folder.write("cut.gz", packed.substr(0, packed.size() - 5))),
                 "cut.gz: the gzip data is cut off"));
  ++packed[packed.size() - 6];
  CHECK(contains(failure(folder.write("bad.gz", packed)), "bad.gz: the gzip data is damaged"));
}

TEST_CASE("every number is read to the nearest double") {
  Random random(1);
  Rows expected;
  const std::string text = lines("a,y", 5000, [&](int i) {
    const double value = random.normal() * std::pow(10.0, random.below(24) - 12);
    std::array<char, 64> digits{};
    const auto format = i % 4 == 0 ? std::chars_format::scientific : std::chars_format::fixed;
    char* const first = digits.data();
    char* const last = std::to_chars(first, first + digits.size(), value, format, i % 18).ptr;
    double rounded = 0;
    std::from_chars(first, last, rounded);
    expected.push_back({rounded});
    return std::string(first, last) + "," + "pq"[i % 2];
  });
  CHECK(features_of(load(text).samples) == expected);
}

TEST_CASE("a table of many blocks is read alike on any number of threads") {
  // Runs of zeros, columns that outgrow bytes late, and line breaks where blocks might be cut.
  Random random(2);
  Rows expected;
  const std::string text = lines("a,b,c,d,e,f,g,h,i,y", 40000, [&](int i) {
    std::string line;
    expected.emplace_back();
    for (int col = 0; col < 9; ++col) {
      const Index value = random.below(4) > 0 ? 0 : random.below(i > 3000 * col ? 257 : 256);
      expected.back().push_back(static_cast<double>(value));
      line += std::to_string(value) + ",";
    }
    return line + (i % 2 == 0 ? "\"p\n1,2\n3\"" : "\"q\n\"\"\n\n4\"");
  });
  const io::Encoding encoding = load(text).encoding;
  CHECK(encoding.classes.size() == 2);
  for (const int threads : {1, 3}) {
    const Context context({.threads = threads});
    const io::Table table = io::parse_table(text, "t", {}, context);
    CHECK(features_of(io::encode(table, encoding, io::Labels::required, context)) == expected);
    CHECK(contains(message_of<io::Error>(
                       [&] { io::parse_table(text + "1\n" + text + "2\n", "t", {}, context); }),
                   "line 140002: it has 1 value"));
  }
}

TEST_CASE("a large file that fills its last page needs no final line break") {
  const Folder folder;
  const std::string row = std::string(4092, ' ') + "1,p\n";
  std::string text = repeated(row, 4096);
  text.back() = 'q';
  const io::Table table = io::read_table(folder.write("large.csv", text));
  CHECK(table.rows() == 4096);
  CHECK(io::choose_columns(table).encoding.classes == Names{"p", "pq"});
  CHECK(contents_of(folder.path() / "large.csv") == text);
}

TEST_CASE("too many columns are refused") {
  CHECK(contains(refusal(repeated("1,", io::limits::columns) + "1\n"), "limit of 1000000 columns"));
}

TEST_CASE("a file past the limit on size is refused unread") {
  const Folder folder;
  const auto path = folder.write("huge.csv", small);
  std::filesystem::resize_file(path, io::limits::unpacked_bytes + 1); // A hole takes no disk.
  CHECK(contains(failure(path), "larger than the limit of 16 GiB"));
}

TEST_CASE("a gzip bomb is refused early" * doctest::test_suite("slow")) {
  const Folder folder;
  const std::string bomb = repeated(gzip(repeated("1,2\n", 1 << 20)), 5000);
  CHECK(contains(failure(folder.write("bomb.gz", bomb)), "limit of 500 times its size"));
}

} // namespace
} // namespace simdnn::test
