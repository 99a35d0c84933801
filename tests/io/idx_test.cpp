#include "simdnn/io/idx.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "io/folder.hpp"
#include "io/tables.hpp"

namespace simdnn::test {
namespace {

template <class T>
std::string big_endian(const std::vector<T>& values) {
  std::string bytes;
  for (const T value : values) {
    const auto little = std::bit_cast<std::array<char, sizeof(T)>>(value);
    bytes.append(little.rbegin(), little.rend());
  }
  return bytes;
}

std::string idx(const std::vector<std::uint32_t>& sizes, const std::string& data, char type = 8) {
  return std::string{0, 0, type, static_cast<char>(sizes.size())} + big_endian(sizes) + data;
}

const std::string train_images = "train-images-idx3-ubyte";
const std::string train_labels = "train-labels-idx1-ubyte";
const std::string test_images = "t10k-images-idx3-ubyte";
const std::string test_labels = "t10k-labels-idx1-ubyte";
const std::string three_images = idx({3, 1, 2}, "\1\2\3\4\5\xFF");

struct IdxFolder : Folder {
  IdxFolder() {
    write(train_images, three_images);
    write(train_labels + ".gz", gzip(idx({3}, "\12\2\12")));
    write("t10k-images.idx3-ubyte", idx({1, 1, 2}, "\7\6"));
    write(test_labels, idx({1}, "\2"));
  }

  std::string refusal_with(const std::string& name, const std::string& bytes) const {
    write(name, bytes);
    return message_of<io::Error>([&] { io::read_idx(path()); });
  }
};

TEST_CASE("an IDX folder gives bytes, classes and the image shape") {
  const io::IdxData data = io::read_idx(IdxFolder().path());
  CHECK(std::holds_alternative<Matrix<std::uint8_t>>(data.train.features));
  CHECK(features_of(data.train) == Rows{{1, 2}, {3, 4}, {5, 255}});
  CHECK(data.classes == Names{"2", "10"});
  CHECK(data.train.labels == std::vector<std::int32_t>{1, 0, 1});
  CHECK(features_of(data.test) == Rows{{7, 6}});
  CHECK(data.test.dataset().classes == 2);
  CHECK(data.image == io::ImageShape{1, 2});
}

TEST_CASE("IDX images may be floats, if they are finite") {
  const IdxFolder folder;
  folder.write(test_images, idx({1, 1, 2}, big_endian<float>({0.25F, -3}), 0x0D));
  CHECK(features_of(io::read_idx_test(folder.path(), {}).test) == Rows{{0.25, -3}});
  const float infinite = std::numeric_limits<float>::infinity();
  CHECK(contains(
      folder.refusal_with(test_images, idx({1, 1, 2}, big_endian<float>({0, infinite}), 0x0D)),
      "image 1 has a pixel that is not finite"));
}

TEST_CASE("highly compressed IDX images are read") {
  const IdxFolder folder;
  folder.write(test_images, gzip(idx({500, 40, 40}, std::string(800000, '\3'))));
  CHECK(features_of(io::read_idx_test(folder.path(), {}).test) ==
        Rows(500, std::vector(1600, 3.0)));
}

TEST_CASE("the test pair alone follows a model's classes") {
  const IdxFolder folder;
  std::filesystem::remove(folder.path() / train_images);
  CHECK(io::read_idx_test(folder.path(), Names{"0", "1", "2"}).test.labels[0] == 2);
  CHECK(contains(message_of<io::Error>([&] { io::read_idx_test(folder.path(), Names{"0", "1"}); }),
                 "label 2 is none of the training classes"));
}

TEST_CASE("a share holds every nth training row and all the classes") {
  const IdxFolder folder;
  CHECK(features_of(io::read_idx(folder.path(), io::Share{0, 2}).train) == Rows{{1, 2}, {5, 255}});
  const io::IdxData second = io::read_idx(folder.path(), io::Share{1, 2});
  CHECK(features_of(second.train) == Rows{{3, 4}});
  CHECK(second.train.labels == std::vector<std::int32_t>{0});
  CHECK(second.train.classes == 2);
  CHECK(second.train_rows == 3);
}

TEST_CASE("a bad IDX file is named, with the cause") {
  const std::string packed = gzip(three_images);
  const std::string boastful = idx({0xFFFFFFFF, 0xFFFFFFFF, 28}, "\1\2");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "it is empty"},
      {"\n<!DOCTYPE html><title>404</title>", "it is not an IDX file but an HTML page"},
      {gzip("<html>Forbidden</html>"), "it is not an IDX file but an HTML page"},
      {"1,2,3\n", "it is not an IDX file"},
      {idx({3, 1, 2}, "123456", 1), "it is not an IDX file: its element type"},
      {three_images.substr(0, 9), "it is cut off within its header"},
      {three_images.substr(0, 20),
       "it is cut off: its header promises 6 bytes of data, but it has 4"},
      {three_images + "7", "it is too long"},
      {packed.substr(0, packed.size() - 3), "the gzip data is cut off"},
      {boastful, "it is cut off: its header promises"},
      {gzip(boastful), "it is cut off: its header promises"},
      {idx({0, 1, 2}, ""), "it holds no data"},
      {idx({3}, "\1\2\3"), "it holds labels, not images"},
      {idx({1, 1001, 1000}, std::string(1001000, 0)), "its images have 1001000 pixels; the limit"},
  };
  for (const auto& [bytes, cause] : cases) {
    CHECK(contains(IdxFolder().refusal_with(train_images, bytes), train_images + ": " + cause));
  }
}

TEST_CASE("IDX files that disagree are named") {
  CHECK(contains(IdxFolder().refusal_with(train_labels, idx({2}, "\1\2")),
                 train_labels + ": it has 2 labels, but " + train_images + " has 3 images"));
  CHECK(contains(IdxFolder().refusal_with(train_labels, three_images), "images, not labels"));
  CHECK(contains(IdxFolder().refusal_with(train_labels, idx({3}, "\2\2\2")), "only one class"));
  CHECK(contains(IdxFolder().refusal_with(test_images, idx({1, 2, 1}, "\1\2")),
                 "its images are 2 x 1, but the training images are 1 x 2"));
  CHECK(contains(message_of<io::Error>([] { io::read_idx(Folder().path()); }),
                 "the folder has no " + train_images));
}

} // namespace
} // namespace simdnn::test
