// The few primitives that differ between host and device. Every header that includes this one and
// marks its functions SW_SHARED runs unchanged on both.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#ifdef __CUDACC__
#include <cuda/atomic>
#define SW_SHARED __host__ __device__ inline
#else
#define SW_SHARED inline
#endif

// A loop that usually runs once or twice. nvcc would unroll each one of a nest, which costs minutes
// of build time, registers and instruction cache.
#ifdef __CUDA_ARCH__
#define SW_FOR _Pragma("unroll 1") for
#else
#define SW_FOR for
#endif

namespace statewave {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

#ifdef __CUDA_ARCH__
template <class T>
using AtomicRef = cuda::atomic_ref<T, cuda::thread_scope_device>;
namespace order = cuda::std;
#else
template <class T>
using AtomicRef = std::atomic_ref<T>;
namespace order = std;
#endif

template <class T>
SW_SHARED T load_relaxed(T& cell) {
  return AtomicRef<T>(cell).load(order::memory_order_relaxed);
}

template <class T>
SW_SHARED T load_acquire(T& cell) {
  return AtomicRef<T>(cell).load(order::memory_order_acquire);
}

template <class T>
SW_SHARED void store_relaxed(T& cell, T value) {
  AtomicRef<T>(cell).store(value, order::memory_order_relaxed);
}

template <class T>
SW_SHARED void store_release(T& cell, T value) {
  AtomicRef<T>(cell).store(value, order::memory_order_release);
}

// Writes `value` if the cell is zero, and returns what the cell held before.
template <class T>
SW_SHARED T claim(T& cell, T value) {
  T held = 0;
  AtomicRef<T>(cell).compare_exchange_strong(held, value, order::memory_order_relaxed);
  return held;
}

template <class T>
SW_SHARED T swap_in(T& cell, T value) {
  return AtomicRef<T>(cell).exchange(value, order::memory_order_relaxed);
}

template <class T>
SW_SHARED T fetch_add(T& cell, T value) {
  return AtomicRef<T>(cell).fetch_add(value, order::memory_order_relaxed);
}

template <class T>
SW_SHARED T fetch_or(T& cell, T value) {
  return AtomicRef<T>(cell).fetch_or(value, order::memory_order_relaxed);
}

SW_SHARED u32 count_bits(u64 word) {
#ifdef __CUDA_ARCH__
  return static_cast<u32>(__popcll(word));
#else
  return static_cast<u32>(std::popcount(word));
#endif
}

// The place of the highest set bit of a value that is not zero.
SW_SHARED u32 highest_bit(u32 value) {
#ifdef __CUDA_ARCH__
  return static_cast<u32>(31 - __clz(static_cast<int>(value)));
#else
  return static_cast<u32>(31 - std::countl_zero(value));
#endif
}

inline constexpr u64 kFirstHashFactor = 0x9E3779B97F4A7C15;
inline constexpr u64 kSecondHashFactor = 0xD6E8FEB86659FD93;

// Takes a fraction of 2^64 to the same fraction of the range, which is any 64-bit number. So a
// table can have whatever size the memory budget leaves.
SW_SHARED u64 scale(u64 fraction, u64 range) {
#ifdef __CUDA_ARCH__
  return __umul64hi(fraction, range);
#else
  return static_cast<u64>((static_cast<__uint128_t>(fraction) * range) >> 64);
#endif
}

SW_SHARED u64 hash_to_range(u64 word, u64 range) {
  word *= kFirstHashFactor;
  word ^= word >> 32;
  return scale(word * kSecondHashFactor, range);
}

}  // namespace statewave
