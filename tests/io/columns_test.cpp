#include "io/tables.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::test {
namespace {

using std::to_string;

/// 60 rows sorted by class, led by a column of `value(row)`.
template <class Value>
std::string led_by(const std::string& header, const Value& value) {
  return lines(header, 60, [&](int i) {
    return value(i) + "," + to_string(i % 7) + ".5," + (i < 30 ? "p" : "q");
  });
}

std::string with_labels(int distinct, const std::string& suffix = "") {
  return lines("x,out", 300, [&](int i) { return "0.5," + to_string(i % distinct) + suffix; });
}

TEST_CASE("the label is the last column unless the first is named like one") {
  CHECK(load("a,b,c\n1,2,3\n4,5,6\n").encoding.label == "c");
  for (const std::string name : {"label", "class", "target", "y", "Label"}) {
    CHECK(load(name + ",b,c\n1,2,3\n4,5,6\n").encoding.label == name);
  }
  CHECK(load(",y,c\n0,2,3\n1,5,6\n").encoding.label == "y");
  CHECK(load("a,b,c\n1,2,3\n4,5,6\n", {.ignore = {"c"}}).encoding.label == "b");
  CHECK(load("a,b,c\n1,2,3\n4,5,6\n").notes.starts_with("label: c [--label COL]"));
}

TEST_CASE("options give a column by name or by number") {
  const std::string text = "a,Big Cat,c,d\n1,2,3,4\n4,5,6,7\n";
  CHECK(load(text, {.label = "2"}).encoding.label == "Big Cat");
  CHECK(load(text, {.label = "big_cat"}).encoding.label == "Big Cat");
  CHECK(load(text, {.ignore = {"1", "c"}}).encoding.ignored() == Names{"a", "c"});
  CHECK(contains(refusal(text, {.label = "e"}), "no column \"e\" for --label"));
  CHECK(contains(refusal(text, {.ignore = {"5"}}), "from 1 to 4, or one of: a, Big Cat, c, d"));
  CHECK(contains(refusal(text, {.label = "a", .ignore = {"a"}}), "cannot also be ignored"));
  CHECK(contains(refusal(text, {.ignore = {"a", "2", "c"}}), "no feature is left"));
}

TEST_CASE("the task follows from the label's values") {
  CHECK(load(with_labels(20)).encoding.task == Task::classify);
  CHECK(load(with_labels(3, ".0")).encoding.classes == Names{"0", "1", "2"});
  CHECK(load(with_labels(3, ".5")).encoding.task == Task::regress);
  CHECK(load(with_labels(101)).encoding.task == Task::regress);
  for (const int distinct : {21, 100}) {
    CHECK(contains(refusal(with_labels(distinct)), "--task classify or --task regress"));
  }
  CHECK(load(with_labels(30), {.task = Task::classify}).samples.classes == 30);
  CHECK(load(with_labels(3), {.task = Task::regress}).samples.targets[2] == 2);
  CHECK(contains(refusal("x,y\n1,p\n2,q\n", {.task = Task::regress}), "line 2, column 2 (y)"));
}

TEST_CASE("classes are sorted, as numbers if they are numbers, and keep their text") {
  CHECK(load("x,y\n1,10\n1,9\n1,-1\n1,9.0\n").encoding.classes == Names{"-1", "9", "10"});
  CHECK(load("x,y\n1,007\n1,010\n").encoding.classes == Names{"007", "010"});
  CHECK(load("x,y\n1,=1+1\n1,<b>\n").encoding.classes == Names{"<b>", "=1+1"});
  CHECK(load("x,y\n1,+\n1,-\n1,None\n").encoding.classes == Names{"+", "-", "None"});
}

TEST_CASE("labels from which nothing can be learnt are refused") {
  CHECK(contains(refusal("x,y\n1,p\n2,p\n"), "only one class"));
  CHECK(contains(refusal("x,y\n1,\n2,NA\n"), "no row has a label"));
  CHECK(contains(refusal(with_labels(300, "th")), "every row has a class of its own"));
  CHECK(contains(refusal(with_labels(2) + "0.5,1x\n"), "line 302, column 2 (out): \"1x\""));
}

TEST_CASE("rows without a label are dropped and counted") {
  const Loaded loaded = load("x,y\n1,p\n100,\n3,q\n100,NA\n?,q\n");
  CHECK(loaded.rows() == Rows{{1, 0}, {3, 1}, {2, 1}});
  CHECK(contains(loaded.notes, "dropped 2 rows without a label"));
  CHECK(load("x,y\n1,0\n2,-\n3,1\n").rows() == Rows{{1, 0}, {3, 1}});
  CHECK(load("x,y\n1,0.5\n2,?\n3,1.5\n").rows() == Rows{{1, 0.5}, {3, 1.5}});
}

TEST_CASE("row numbers and ids are left out, with a note, unless they are kept") {
  const auto counter = [](int i) { return to_string(i + 1); };
  for (const std::string& text :
       {led_by("Id,x,y", counter), led_by(",x,y", counter), led_by("n,x,y", counter),
        led_by("", counter), led_by("n,x,y", [](int i) { return to_string(i * 7 % 60); }),
        led_by("", [](int i) { return to_string(1000 + i * i); }),
        led_by("patient_id,x,y", [](int i) { return to_string(i * 7919 % 1009); }),
        led_by("who,x,y", [](int i) { return "name " + to_string(i); }),
        led_by("ticket,x,y", [](int i) { return (i % 5 < 2 ? "PC" : "") + to_string(i); }),
        led_by("day,x,y", [](int i) { return "2020-01-" + to_string(1 + i % 25); })}) {
    CAPTURE(text);
    const Loaded loaded = load(text);
    CHECK(loaded.encoding.inputs.size() == 1);
    CHECK(contains(loaded.notes, "left out as"));
    CHECK(load(text, {.keep = {"1"}}).encoding.inputs.size() == 2);
  }
}

TEST_CASE("measurements are not taken for ids") {
  CHECK(load(led_by("income,x,y", [](int i) { return to_string(i * 7919 % 1009); })).inputs() ==
        Names{"income", "x"});
  CHECK(load(led_by("age,x,y", [](int i) { return to_string(i / 2); })).inputs()[0] == "age");
  CHECK(load(led_by("shop_id,x,y", [](int i) { return to_string(i % 3); })).inputs().size() == 2);
  const auto square = [](int i) { return to_string(i) + "," + to_string(i * i) + ".5"; };
  CHECK(load(lines("x,out", 60, square)).inputs() == Names{"x"});
}

TEST_CASE("text is one-hot, and a missing text is a category") {
  const Loaded loaded = load("c,x,y\nred,1,p\nblue,2,q\nNA,3,p\nred,4,q\n");
  CHECK(loaded.encoding.feature_names() == Names{"c=NA", "c=blue", "c=red", "x"});
  CHECK(features_of(loaded.samples) ==
        Rows{{0, 0, 1, 1}, {0, 1, 0, 2}, {1, 0, 0, 3}, {0, 0, 1, 4}});
  CHECK(loaded.samples.indicator_columns == std::vector<Index>{0, 1, 2});
  CHECK(load("c,y\n10,p\n9,q\n", {.categorical = {"c"}}).encoding.feature_names() ==
        Names{"c=9", "c=10"});
}

TEST_CASE("words among numbers are grades if they recur among few, and otherwise typos") {
  const auto grade = [](int i) { return i % 10 == 9 ? "3+" : to_string(i % 3); };
  CHECK(load(led_by("kids,x,y", grade)).encoding.inputs[0].categories ==
        Names{"0", "1", "2", "3+"});
  const std::string text =
      led_by("w,x,y", [](int i) { return i % 10 == 9 ? "unknown" : to_string(i) + ".5"; });
  CHECK(contains(refusal(text), "line 11, column 1 (w): \"unknown\""));
  CHECK(contains(load(text, {}, {.missing = {"unknown"}}).notes, "imputed 6 missing numbers"));
}

TEST_CASE("spellings of one word are one value, unless text is exact") {
  const std::string text = "x,y\n1,yes\n1,Yes\n1,Yes\n1,YES.\n1,\uFF59es\n1,no\n1,No\n";
  CHECK(load(text).encoding.classes == Names{"Yes", "no"});
  CHECK(contains(load(text).notes, "[--exact-text]"));
  CHECK(load(text, {.exact_text = true}).samples.classes == 6);
  CHECK(load("x,y\n1,caf\u00E9\n1,CAFE\u0301\n1,cafe\n").samples.classes == 2);
  CHECK(load("x,y\n1,a\n1,A\n1,Co\n1,CO\n1,\u00E9\n1,\u00C9\n").samples.classes == 6);
}

TEST_CASE("every spelling of a missing number is imputed with the mean") {
  for (const std::string marker : {"", "NA", "?", "NaN", "nan", "n/a", "NULL", "-", "None"}) {
    CHECK(load("x,z,y\n1,0,p\n" + marker + ",0,q\n4,0,p\n").rows()[1][0] == 2.5);
  }
  const std::string constant = "x,y\n" + repeated("14.62,p\n", 1000) + ",q\n";
  CHECK(load(constant).encoding.inputs[0].fill == 14.62);
  CHECK(load("x,z,y\n1,,p\n2,,q\n").encoding.ignored() == Names{"z"});
}

TEST_CASE("fills and categories come from the training rows alone") {
  const io::Table table =
      io::parse_table("x,b,c,y\n1,2,red,p\n1000.5,200,new,q\n3,4,blue,q\n,,red,p\n", "t");
  io::Encoding encoding = io::choose_columns(table).encoding;
  const io::Samples labels = io::encode_labels(table, encoding);
  const Dataset train = labels.dataset().subset(std::vector<Index>{0, 2});
  io::fit(encoding, table, train);
  const io::Samples samples = io::encode(table, encoding);
  CHECK(features_of(samples) ==
        Rows{{1, 2, 0, 1}, {1000.5, 200, 0, 0}, {3, 4, 1, 0}, {2, 3, 0, 1}});
  CHECK(samples.dataset(train).selection == train.selection);
  CHECK(samples.dataset(train).cols() == 4);
  CHECK(samples.dataset(Dataset{}).rows() == 0);
}

TEST_CASE("features take the narrowest type that is exact") {
  const auto features = [](const std::string& value) {
    return load("x,y\n0,p\n" + value + ",q\n").samples.features;
  };
  CHECK(std::get<Matrix<std::uint8_t>>(features("255.0"))(1, 0) == 255);
  CHECK(std::get<Matrix<float>>(features("256"))(1, 0) == 256);
  CHECK(std::get<Matrix<float>>(features("-0.5"))(1, 0) == -0.5F);
  CHECK(std::get<Matrix<double>>(features("0.1"))(1, 0) == 0.1);
  CHECK(std::get<Matrix<double>>(features("1700000001"))(1, 0) == 1.7e9 + 1);
}

TEST_CASE("a column of weights is no feature") {
  const Loaded loaded = load("x,y,w\n1,p,0.5\n2,q,2\n", {.weight = "w"});
  CHECK(loaded.samples.weights == std::vector<double>{0.5, 2});
  CHECK(loaded.rows() == Rows{{1, 0}, {2, 1}});
  CHECK(contains(refusal("x,y,w\n1,p,1\n2,q,-1\n", {.weight = "w"}), "line 3, column 3 (w)"));
}

TEST_CASE("the limits on categories and classes are exact") {
  const auto categories = [](Index count) {
    return lines("c,y", 4000, [&](int i) { return to_string(i % count) + "th," + "pq"[i % 2]; });
  };
  CHECK(load(categories(io::limits::categories)).samples.indicator_columns.size() == 1000);
  CHECK(contains(refusal(categories(io::limits::categories + 1)),
                 "limit of 1000 categories; leave it out with --ignore c"));
  const auto classes = [](Index count) {
    return lines("x,y", 12000,
                 [&](int i) { return to_string(i % 2) + "," + to_string(i % count) + "th"; });
  };
  CHECK(load(classes(io::limits::classes)).samples.classes == 10000);
  CHECK(contains(refusal(classes(io::limits::classes + 1)), "limit of 10000 classes"));
}

} // namespace
} // namespace simdnn::test
