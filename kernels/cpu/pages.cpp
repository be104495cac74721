#include "kernels/cpu/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

namespace statewave {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

// Older kernels do not align large mappings, and an unaligned one gets no huge pages at its ends
// and loses them all when it is moved.
void* map_aligned(std::size_t size, std::size_t alignment) {
  std::size_t room = size + alignment;
  void* mapped = mmap(nullptr, room, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  void* aligned = mapped;
  std::align(alignment, size, aligned, room);
  if (aligned != mapped) munmap(mapped, size + alignment - room);
  munmap(static_cast<char*>(aligned) + size, room - size);
  return aligned;
}

}  // namespace

void ask_for_huge_pages(void* data, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, data, bytes) != nullptr) {
    madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

bool Pages::resize(std::size_t bytes, std::size_t first_kept) {
  const std::size_t unit = bytes >= kHugePage ? kHugePage : static_cast<std::size_t>(getpagesize());
  const std::size_t size = (std::max<std::size_t>(bytes, 1) + unit - 1) / unit * unit;
  if (size == size_) return true;
  void* data = map_aligned(size, unit);
  if (data == nullptr) return false;
  if (first_kept < size_ &&
      mremap(as<char>() + first_kept, size_ - first_kept, size - first_kept,
             MREMAP_MAYMOVE | MREMAP_FIXED, static_cast<char*>(data) + first_kept) == MAP_FAILED) {
    munmap(data, size);
    return false;
  }
  if (first_kept != 0) munmap(data_, first_kept);
  if (unit == kHugePage) madvise(data, size, MADV_HUGEPAGE);
  data_ = data;
  size_ = size;
  return true;
}

void Pages::release() {
  if (data_ != nullptr) munmap(data_, size_);
  data_ = nullptr;
  size_ = 0;
}

}  // namespace statewave
