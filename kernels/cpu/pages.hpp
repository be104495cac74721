// Large zeroed arrays on huge pages.
#pragma once

#include <cstddef>
#include <vector>

namespace statewave {

// Pages cost memory only once they are touched.
class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { release(); }

  // Keeps the contents, by moving pages and not bytes. False, with nothing changed, when the
  // system refuses. The pages before `first_kept` are dropped instead.
  [[nodiscard]] bool resize(std::size_t bytes, std::size_t first_kept = 0);
  void release();

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_);
  }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

// For memory that has not been touched yet.
void ask_for_huge_pages(void* data, std::size_t bytes);

template <class T>
void reserve_huge(std::vector<T>& items, std::size_t count) {
  items.reserve(count);
  ask_for_huge_pages(items.data(), items.capacity() * sizeof(T));
}

}  // namespace statewave
