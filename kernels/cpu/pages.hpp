// Large zeroed arrays on huge pages.
#pragma once

#include <cstddef>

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

}  // namespace statewave
