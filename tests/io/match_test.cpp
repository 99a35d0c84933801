#include "io/tables.hpp"
#include "simdnn/io/model_file.hpp"

namespace simdnn::test {
namespace {

using io::Labels;

const std::string training = "id,size,colour,kind\n1,1,red,ash\n2,2,blue,elm\n3,6,red,elm\n";

std::string mismatch(const io::Encoding& encoding, const std::string& text,
                     Labels labels = Labels::ignored) {
  return message_of<io::Error>([&] { encode_other(encoding, text, labels); });
}

io::SavedModel bare_model(Index inputs, const Names& classes, bool imported) {
  const Index outputs = std::ssize(classes);
  return {.network = {.layers = {{Matrix<double>(outputs, inputs), std::vector<double>(outputs)}}},
          .encoding = {.classes = classes},
          .imported = imported};
}

TEST_CASE("another file's columns are matched by name, or without a header by position") {
  const io::Encoding encoding = load(training).encoding;
  for (const std::string text :
       {"id,size,colour,kind\n7,4,red,ash\n", "colour,size\nred,4\n",
        "note,colour,kind,size\nhello,red,unheard of,4\n", "Colour;SIZE\nRed;4,0\n",
        "size,colour,kind\n4,red,\n", "7,4,red,ash\n", "7,4,red\n", "4,red,ash\n", "4,red\n"}) {
    CAPTURE(text);
    const io::Samples samples = encode_other(encoding, text);
    CHECK(features_of(samples) == Rows{{4, 0, 1}});
    CHECK(samples.dataset().rows() == 1);
    CHECK_NOTHROW(validate(samples.dataset()));
  }
}

TEST_CASE("unseen categories and missing values take what training learnt") {
  const io::Encoding encoding = load(training).encoding;
  const io::Samples samples = encode_other(encoding, "size,colour\nNA,green\n5,\n");
  CHECK(features_of(samples) == Rows{{3, 0, 0}, {5, 0, 0}});
  CHECK(contains(samples.notes.back().text, "colour (2 rows)"));
  CHECK(features_of(encode_other(encoding, "5,\n")) == Rows{{5, 0, 0}});
}

TEST_CASE("a category that looks like a number is found in a file without words") {
  const io::Encoding encoding =
      load("doors,y\n2,p\n4,q\n5more,p\n", {.categorical = {"doors"}}).encoding;
  CHECK(features_of(encode_other(encoding, "doors\n4.0\n2\n")) == Rows{{0, 1, 0}, {1, 0, 0}});
}

TEST_CASE("a row's category does not depend on the rows beside it") {
  const io::Encoding encoding =
      load("doors,y\n2,p\nNone,q\nmany,p\n", {.categorical = {"doors"}}).encoding;
  CHECK(features_of(encode_other(encoding, "doors\nNone\n2\n")) == Rows{{0, 1, 0}, {1, 0, 0}});
}

TEST_CASE("a row of words to predict on is not taken for a header") {
  const io::Encoding encoding = load("a,b,y\nred,big,p\nblue,small,q\n").encoding;
  CHECK(features_of(encode_other(encoding, "red,small\n")) == Rows{{0, 1, 0, 1}});
}

TEST_CASE("declared missing values hold for other files too") {
  const io::Encoding encoding = load("x,y\n1,p\n3,q\n", {}, {.missing = {"-1"}}).encoding;
  CHECK(features_of(encode_other(encoding, "x\n-1\n")) == Rows{{2}});
}

TEST_CASE("labels keep the training file's numbering") {
  const io::Samples samples =
      encode_other(load(training).encoding, "kind,size,colour\nelm.,1,red\n", Labels::required);
  CHECK(samples.labels == std::vector<std::int32_t>{1});
  CHECK(samples.classes == 2);
}

TEST_CASE("a file that does not fit the model names what is wrong") {
  const io::Encoding encoding = load(training).encoding;
  CHECK(mismatch(encoding, "size,shade\n1,red\n") ==
        "new.csv: it lacks 1 column that the model needs: colour");
  CHECK(contains(mismatch(encoding, "size,colour\n1,red\n", Labels::required),
                 "lacks the label column \"kind\""));
  CHECK(contains(mismatch(encoding, "size,colour,kind\n1,red,yew\n", Labels::required),
                 "line 2, column 3 (kind): \"yew\" is none of the training classes: ash, elm"));
  CHECK(contains(mismatch(encoding, "size,colour\nbig,red\n"), "line 2, column 1 (size)"));
  CHECK(contains(mismatch(encoding, "1,2,3,4,5\n"), "it has 5 columns"));
  CHECK(contains(mismatch(load("id,x,out\n1,2,0.5\n2,3,1.5\n").encoding, "1,2\n"), "unclear"));
}

TEST_CASE("a model without columns of its own takes a table's in order") {
  const auto columns = [](const io::SavedModel& model, const std::string& text) {
    return io::columns_for(model, io::parse_table(text, "t.csv")).encoding;
  };
  const io::SavedModel digits = bare_model(2, {"0", "1"}, false);
  CHECK(columns(digits, "a,b\n5,6\n").label.empty());
  CHECK(columns(digits, "5,6,0\n7,8,1\n").label == "column 3");
  CHECK(columns(digits, "0,6,0\n1,8,0\n").label == "column 1");
  CHECK(columns(digits, "id,a,b,y\n1,5,6,0\n2,7,8,1\n").feature_names() == Names{"a", "b"});
  CHECK(contains(message_of<io::Error>([&] { columns(digits, "1,2,3,4\n"); }), "takes 2 inputs"));

  const std::string named = "a,b,y\n5,6,oak\n7,8,elm\n";
  CHECK(columns(digits, named).classes == Names{"0", "1"});
  CHECK(columns(bare_model(2, {"0", "1"}, true), named).classes == Names{"elm", "oak"});
}

} // namespace
} // namespace simdnn::test
