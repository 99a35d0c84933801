#include "io/bytes.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <utility>

namespace simdnn::io {

void Bytes::Free::operator()(char* memory) const {
  if (mapped) {
    munmap(memory, capacity);
  } else {
    free_aligned(memory, capacity);
  }
}

Bytes Bytes::map(int descriptor, std::size_t size) {
  const auto map_at = [](void* address, std::size_t length, int flags, int file) {
    void* const memory =
        mmap(address, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | flags, file, 0);
    if (memory == MAP_FAILED) {
      throw std::bad_alloc();
    }
    return static_cast<char*>(memory);
  };
  const std::size_t capacity = size + 16;
  Bytes bytes;
  bytes.data_ = {map_at(nullptr, capacity, MAP_ANONYMOUS, -1), Free{capacity, true}};
  map_at(bytes.data_.get(), size, MAP_FIXED, descriptor);
  bytes.size_ = size;
  // Writing takes a copy of the last page, so that the end stays as it is if the file grows.
  bytes.data_.get()[size] = 0;
  return bytes;
}

std::span<char> Bytes::spare(std::size_t least) {
  const std::size_t capacity = data_.get_deleter().capacity;
  if (capacity - size_ < least) {
    const std::size_t larger = std::max(size_ + least, 2 * capacity);
    std::unique_ptr<char, Free> moved(static_cast<char*>(allocate_aligned(larger)),
                                      Free{larger, false});
    std::copy_n(data_.get(), size_, moved.get());
    data_ = std::move(moved);
  }
  return {data_.get() + size_, data_.get_deleter().capacity - size_};
}

void Bytes::append(std::string_view text) {
  std::ranges::copy(text, spare(text.size()).data());
  commit(text.size());
}

std::optional<std::string> foreign_format(std::string_view bytes) {
  using Signature = std::pair<std::string_view, const char*>;
  constexpr const char* html = "an HTML page, such as a failed download leaves";
  constexpr std::array signatures = {
      Signature{"<!DOCTYPE", html},
      Signature{"<!doctype", html},
      Signature{"<html", html},
      Signature{"<HTML", html},
      Signature{"<?xml", "an XML document"},
      Signature{"{\"", "JSON"},
      Signature{"[{", "JSON"},
      Signature{"version https://git-lfs", "a Git LFS pointer, which `git lfs pull` replaces"},
      Signature{"PK\x03\x04", "a zip archive, such as an .xlsx workbook or a torch.save file"},
      Signature{"\xd0\xcf\x11\xe0", "an .xls workbook"},
      Signature{"PAR1\x15", "a Parquet file"},
      Signature{"\x93NUMPY", "a NumPy array file"},
      Signature{"%PDF-", "a PDF document"},
      Signature{"BZh91AY", "bzip2 data"},
      Signature{"\3757zXZ", "xz data"},
      Signature{"\x28\xb5\x2f\xfd", "Zstandard data"},
  };
  bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
  for (const auto& [start, format] : signatures) {
    if (bytes.starts_with(start)) {
      return format;
    }
  }
  return std::nullopt;
}

} // namespace simdnn::io
