// An array of floats that grows by realloc, which moves large blocks by remapping them and so never holds two copies.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <span>

namespace sapwood::tables {

class FloatBuffer {
 public:
  [[nodiscard]] std::span<float> span() const { return {data_.get(), size_}; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Adds `count` values that the caller must set.
  float* extend(std::size_t count) {
    if (size_ + count > capacity_) set_capacity(size_ + count + size_ / 4);
    size_ += count;
    return data_.get() + size_ - count;
  }
  /// Leaves no spare room.
  void resize(std::size_t size) {
    set_capacity(size);
    size_ = size;
  }

 private:
  struct Free {
    void operator()(float* data) const { std::free(data); }
  };

  void set_capacity(std::size_t capacity) {
    float* old = data_.release();
    auto* moved = static_cast<float*>(std::realloc(old, (capacity + 1) * sizeof(float)));
    data_.reset(moved != nullptr ? moved : old);
    if (moved == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }

  std::unique_ptr<float, Free> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace sapwood::tables
