#include <algorithm>
#include <new>
#include <span>
#include <stdexcept>

#include "host/bench/ceiling.hpp"
#include "host/system/stopwatch.hpp"
#include "kernels/cpu/pages.hpp"
#include "kernels/cpu/thread_pool.hpp"

namespace statewave::bench {

Ceiling measure_cpu_ceiling(unsigned threads, u64 table_bytes) {
  constexpr u64 kGrain = 65536;
  constexpr unsigned kSaturatingThreads = 16;  // Further threads share the same number of reads.
  const u64 words = std::max(table_bytes, kLeastTableBytes) / sizeof(u64);
  Pages pages;  // Huge ones, like those of the visited set.
  if (!pages.resize(words * sizeof(u64))) throw std::bad_alloc();
  u64* const table = pages.as<u64>();
  ThreadPool pool(threads);
  pool.run({0, words}, kGrain, [&](unsigned /*thread*/, Range range) {
    std::fill(table + range.begin, table + range.end, 1);
  });

  const u64 reads = words / 4 * std::min(threads, kSaturatingThreads);
  double best = 0;
  for (const u64 ahead : {32U, 64U, 128U, 32U, 64U, 128U}) {
    std::atomic<u64> total = 0;
    const Stopwatch watch;
    pool.run({0, reads}, kGrain, [&total, table, words, ahead](unsigned /*thread*/, Range range) {
      u64 sum = 0;
      for (u64 i = range.begin; i < range.end; ++i) {
        __builtin_prefetch(&table[hash_to_range(i + ahead, words)]);
        sum += table[hash_to_range(i, words)];
      }
      total += sum;
    });
    if (total != reads) throw std::runtime_error("the random reads gave wrong values");
    best = std::max(best, static_cast<double>(reads) / watch.seconds());
  }
  return {best, words * sizeof(u64)};
}

}  // namespace statewave::bench
