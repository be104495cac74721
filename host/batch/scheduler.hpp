// Shares a machine's GPUs, cores and memory among jobs, and never gives out more than it has.
#pragma once

#include <list>

#include "host/batch/jobs.hpp"

namespace statewave::batch {

struct Machine {
  unsigned cores = 1;
  u64 memory = 0;
  std::vector<std::string> gpus;  // As CUDA_VISIBLE_DEVICES names them.
  unsigned most_jobs = ~0U;       // At a time.
};

// The first `count` devices of a CUDA_VISIBLE_DEVICES list, which is null if it is not set.
std::vector<std::string> name_gpus(u32 count, const char* visible);

struct Grant {
  const Job* job = nullptr;
  unsigned threads = 1;
  u64 memory = 0;
  std::optional<std::string> gpu;
};

class Scheduler {
 public:
  Scheduler(const Machine& machine, const std::vector<const Job*>& jobs);

  // The first waiting job that fits now. If none is running, every job fits.
  std::optional<Grant> next();
  void release(const Grant& grant);

 private:
  [[nodiscard]] std::optional<Grant> offer(const Job& job, bool with_gpu) const;

  Machine whole_;
  Machine free_;
  std::list<const Job*> waiting_;
  std::size_t shares_;      // A job that names neither threads nor memory gets one of these.
  std::size_t gpu_shares_;  // The same, for one on a GPU.
};

}  // namespace statewave::batch
