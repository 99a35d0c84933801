#include <array>
#include <stdexcept>

#include "io/tables.hpp"

namespace simdnn::test {
namespace {

const std::string header = "width,depth,kind\n";
const std::string body = "1.5,20,oak\n2.25,31,elm\n0.5,18,oak\n3,25,elm\n";
const Rows trees = {{1.5, 20, 1}, {2.25, 31, 0}, {0.5, 18, 1}, {3, 25, 0}};

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char c : text) {
    result += c == from ? to : std::string(1, c);
  }
  return result;
}

/// Ways of saving a file that need no header.
Names variants_of(const std::string& clean) {
  const std::string semicolons = replaced(clean, ',', ";");
  const std::string quoted = '"' + replaced(replaced(clean, ',', "\",\""), '\n', "\"\n\"");
  return {clean,
          "\xEF\xBB\xBF" + clean,
          replaced(clean, '\n', "\r\n"),
          replaced(clean, '\n', "\r"),
          replaced(clean, '\n', "\r\r\n"),
          "\n\n" + replaced(clean, '\n', "\n \n\n"),
          clean.substr(0, clean.size() - 1),
          clean + "\x1A",
          clean + ",,\n,,\n",
          semicolons,
          replaced(semicolons, '.', ","),
          "sep=;\n" + semicolons,
          replaced(clean, ',', "\t"),
          replaced(replaced(clean, ',', "\t"), '.', ","),
          replaced(clean, ',', "|"),
          replaced(clean, ',', "   "),
          replaced(replaced(clean, ',', " \t"), '\n', "  \n "),
          replaced(clean, ',', " , "),
          replaced(clean, ',', "\u00A0,"),
          replaced(clean, '\n', ",\n"),
          replaced(clean, '\n', std::string(100, ',') + "\n"),
          quoted.substr(0, quoted.size() - 1),
          "Trees of the north wood\n\n" + clean,
          "Trees,,\n,,\n" + clean,
          "# made by a script, version 2\n# on a Monday\n" + clean,
          "```csv\n" + clean + "```\n"};
}

TEST_CASE("a table is the same however it was saved") {
  for (const std::string& text : variants_of(header + body)) {
    CAPTURE(text);
    const Loaded loaded = load(text);
    CHECK(loaded.rows() == trees);
    CHECK(loaded.encoding.columns == Names{"width", "depth", "kind"});
    CHECK(loaded.encoding.classes == Names{"elm", "oak"});
  }
}

TEST_CASE("a table without a header keeps its first row however it was saved") {
  for (const std::string& text : variants_of(body)) {
    CAPTURE(text);
    const Loaded loaded = load(text);
    CHECK(loaded.rows() == trees);
    CHECK(loaded.encoding.label == "column 3");
  }
}

TEST_CASE("the header is found among titles, groups and units") {
  for (const std::string top :
       {"Exported by,TreeLog\nRows,4\n\nwidth,depth,kind\n", "Rows,4,\n,,\nwidth,depth,kind\n",
        "size,size,tree\nwidth,depth,kind\n", "size,,\nwidth,depth,kind\n",
        "width,depth,kind\ncm,cm,\n", "width,depth,kind\n-,-,-\n", "# width,depth,kind\n"}) {
    CAPTURE(top);
    const Loaded loaded = load(top + body);
    CHECK(loaded.rows() == trees);
    CHECK(loaded.encoding.columns == Names{"width", "depth", "kind"});
  }
}

TEST_CASE("a first line of sizes and class names is neither header nor row") {
  const Loaded loaded = load("4,3,elm,oak\n1.5,2,3,0\n2.5,3,1,1\n0.5,1,2,0\n3.5,2,2,1\n");
  CHECK(loaded.rows().size() == 4);
  CHECK_FALSE(loaded.encoding.has_header);
  CHECK(contains(loaded.notes, "skipped 1 line above the table [--skip-lines N]"));
}

TEST_CASE("column names may be numbers") {
  CHECK(load("0,1,kind\n" + body + body, {}, {.header = true}).rows().size() == 8);
  CHECK(load("0,1,2\n" + body + body + body).rows().size() == 12);
  CHECK(load("0,1,target\n1.5,2,0\n2.5,3,1\n").inputs() == Names{"0", "1"});
  CHECK(load("400,410,kind\n" + body).inputs() == Names{"400", "410"});
  CHECK(load("2019,2020,kind\n900,3000,p\n2500,100,q\n1,7,p\n").rows().size() == 3);
  CHECK(load("400,410,420,430\n.1,.2,.3,.4\n.5,.6,.7,.8\n").rows().size() == 2);
  CHECK(load("0,1,2\n3,4,5\n6,7,8\n").rows().size() == 3);
}

TEST_CASE("a table of words has a header if its first line does not recur") {
  const std::string words = "red,round,apple\nred,long,chilli\ngreen,round,apple\n";
  CHECK(load("colour,shape,fruit\n" + words).inputs() == Names{"colour", "shape"});
  CHECK(load(words).rows().size() == 3);
}

TEST_CASE("aligned columns may have names with spaces, quoted values and row names") {
  const std::string rows = "  1.5   20  \"red oak\"\n 2.25   31  elm\n  0.5   18  elm\n";
  const Loaded loaded = load("trunk width  root depth  kind\n" + rows);
  CHECK(loaded.inputs() == Names{"trunk width", "root depth"});
  CHECK(loaded.encoding.classes == Names{"elm", "red oak"});
  CHECK(load("  a b\n0 0.5 x\n1 1.5 y\n2 2.5 x\n").inputs() == Names{"a"});
  CHECK(load("# a b kind\n" + rows).inputs() == Names{"a", "b"});
  CHECK(load("\"a\" \"b\" \"c\"\n\"1\" 0.5 7 x\n\"2\" 1.5 7 y\n\"3\" 2.5 8 x\n").inputs() ==
        Names{"a", "b"});
}

TEST_CASE("spaces within values are no delimiter") {
  CHECK(load("w,y\n12 kg,p\n15 kg,q\n").encoding.feature_names() == Names{"w=12 kg", "w=15 kg"});
}

TEST_CASE("doubled tabs are one delimiter only in a row that would be too long") {
  CHECK(load("1.5\t20\toak\n2.25\t\t31\t\telm\n0.5\t18\toak\n3\t25\telm\n").rows() == trees);
  CHECK(load("1\t20\toak\n2\t\telm\n3\t10\toak\n").rows()[1] == std::vector<double>{2, 15, 0});
}

TEST_CASE("quoted values hold delimiters, quotes and line breaks") {
  const Loaded loaded = load("x,\"a, b\"\n1,\"say \"\"hi\"\"\"\n2,\"two\r\nlines\"\n3,5\" nail\n");
  CHECK(loaded.encoding.label == "a, b");
  CHECK(loaded.encoding.classes == Names{"5\" nail", "say \"hi\"", "two\nlines"});
}

TEST_CASE("repeated and absent names are made distinct") {
  CHECK(io::parse_table("a,a,,a.1,y\n1,2,3,4,5\n", "t").names() ==
        Names{"a", "a.1", "column 3", "a.1.1", "y"});
}

TEST_CASE("numbers are read as spreadsheets show them") {
  const Loaded loaded = load("a,b,c,d,y\n\"1,234.5\",$12,45%,+1e2,p\n-.5,($3.50),1.5%,\u22127,q\n");
  CHECK(loaded.rows() == Rows{{1234.5, 12, 0.45, 100, 0}, {-0.5, -3.5, 0.015, -7, 1}});
  CHECK(load("a,y\n'0.5',p\n'2',q\n").rows() == Rows{{0.5, 0}, {2, 1}});
  CHECK(load("a;b;y\n1.234,5;1 200 \u20AC;p\n2.000;0,5;q\n").rows() ==
        Rows{{1234.5, 1200, 0}, {2000, 0.5, 1}});
}

TEST_CASE("a mark that may be decimal or thousands is not guessed") {
  const std::string text = "a;y\n1,234;p\n2,500;q\n";
  CHECK(contains(refusal(text), "t.csv, line 2: \"1,234\" may have a decimal mark or a thousands"));
  CHECK(load(text, {}, {.decimal = ','}).rows()[0][0] == 1.234);
  CHECK(load(text, {}, {.decimal = '.'}).rows()[0][0] == 1234);
}

TEST_CASE("options override each guess") {
  CHECK(load(replaced(body, ',', ":"), {}, {.delimiter = ':'}).rows() == trees);
  CHECK(load("9,9,ash\n" + body, {}, {.skip_lines = 1}).rows() == trees);
  CHECK(load("9,9,elm\n" + body, {}, {.header = true}).rows() == trees);
  CHECK(load("a,b\nc,d\ne,f\n", {}, {.header = false}).rows().size() == 3);
  CHECK(load("x,y\n1,p\n-999.0,q\n3,p\n", {}, {.missing = {"-999"}}).rows()[1][0] == 2);
  CHECK_THROWS_AS(load(body, {}, {.delimiter = '"'}), std::invalid_argument);
}

TEST_CASE("text that is not UTF-8 is refused until its encoding is named") {
  const std::string latin = "x,y\n1,caf\xE9\n2,tea\n";
  CHECK(contains(refusal(latin), "t.csv, line 2: this is not UTF-8"));
  CHECK(load(latin, {}, {.encoding = "windows-1252"}).encoding.classes[0] == "caf\u00E9");

  std::string wide = "\xFF\xFE";
  for (const char c : header + body) {
    wide += {c, '\0'};
  }
  CHECK(contains(refusal(wide), "--encoding UTF-16"));
  CHECK(load(wide, {}, {.encoding = "UTF-16"}).rows() == trees);
  CHECK(contains(refusal(body, {}, {.encoding = "runes"}), "\"runes\" is unknown"));
  CHECK(contains(refusal(latin, {}, {.encoding = "ASCII"}), "line 2: this is not ASCII"));
}

TEST_CASE("a damaged row is an error with its line, wherever it stands") {
  const std::array<std::pair<std::string, std::string>, 4> faults = {{
      {"5.1x,20,oak\n", R"(, column 1)"},
      {"1.5,20\n", ": it has 2 values, but"},
      {"1.5,20,7,oak\n", ": it has 4 values, but"},
      {"1.5,20,\"oak\n", ", column 3: the quote"},
  }};
  for (const auto& [row, cause] : faults) {
    CHECK(contains(refusal(row + body), "t.csv, line 1" + cause));
    CHECK(contains(refusal(header + row + body), "t.csv, line 2" + cause));
    CHECK(contains(refusal(header + body + "\n" + row + body), "t.csv, line 7" + cause));
    CHECK(contains(refusal(replaced(header + body + row, '\n', "\r\n")), "t.csv, line 6" + cause));
  }
  CHECK(contains(refusal(header + body + "5.1x,2,oak\n"), "(width): \"5.1x\" is not a finite"));
  CHECK(contains(refusal(header + body + "inf,2,oak\n"), "\"inf\" is not a finite number"));
  CHECK(contains(refusal(header + body + "1e999,2,oak\n"), "is not a finite number"));
  CHECK(contains(refusal("width,kind\n" + body), "line 2: it has 3 values, but the header has 2"));
  CHECK(contains(refusal("a,\"b,c\n" + body), "line 1"));
  CHECK(contains(refusal(header + body + header + body), "line 6, column 1 (width)"));
  CHECK(contains(refusal(header + body + "Total,94,\n"), "a row of totals"));
}

TEST_CASE("what is no table says what it is") {
  CHECK(refusal("") == "t.csv: it has no rows");
  CHECK(refusal(" \n,,\n") == "t.csv: it has no rows");
  CHECK(refusal(header) == "t.csv: it has a header but no rows");
  CHECK(contains(refusal("a\n1\n2\n"), "only one column"));
  CHECK(contains(refusal("\n<!DOCTYPE html>\n<p>a,b</p>\n"), "an HTML page"));
  CHECK(contains(refusal("PK\x03\x04zipped"), "an .xlsx workbook"));
  CHECK(contains(refusal(std::string("a,b\n1,\0\n", 8)), "line 2: it holds a NUL byte"));
}

} // namespace
} // namespace simdnn::test
