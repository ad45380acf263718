// Converts values to bytes and back, for the disk cache. The format is simply the values' layout in
// memory. That is safe because only the build that wrote an entry reads it, and only after its
// checksum has passed.
#pragma once

#include <cstring>
#include <ranges>
#include <string>
#include <string_view>

namespace glslcl::runtime {

template <class T>
concept Flat = std::is_trivially_copyable_v<T>;

struct Packer {
  template <class... Values>
  Packer &operator()(const Values &...values) {
    (add(values), ...);
    return *this;
  }
  std::string bytes;

private:
  template <class T>
  void add(const T &value) {
    if constexpr (std::ranges::range<T>) {
      add(std::ranges::size(value));
      for (const auto &element : value)
        add(element);
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first, value.second);
    } else {
      static_assert(Flat<T>);
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    }
  }
};

struct Unpacker {
  template <class... Values>
  void operator()(Values &...values) {
    (take(values), ...);
  }
  std::string_view bytes;

private:
  template <class T>
  void take(T &value) {
    if constexpr (std::ranges::range<T>) {
      size_t size = 0;
      take(size);
      value.resize(size);
      for (auto &element : value)
        take(element);
    } else {
      static_assert(Flat<T>);
      bytes.remove_prefix(bytes.copy(reinterpret_cast<char *>(&value), sizeof value));
    }
  }
};

} // namespace glslcl::runtime
