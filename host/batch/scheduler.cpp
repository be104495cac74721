#include "host/batch/scheduler.hpp"

#include <algorithm>
#include <sstream>

namespace statewave::batch {

std::vector<std::string> name_gpus(u32 count, const char* visible) {
  std::vector<std::string> names;
  std::istringstream list(visible != nullptr ? visible : "");
  for (u32 i = 0; i < count; ++i) {
    std::string name = std::to_string(i);
    if (visible != nullptr && !std::getline(list, name, ',')) break;
    names.push_back(std::move(name));
  }
  return names;
}

// --memory bounds a job's device too, so each GPU gets as large a share as all CPU jobs together.
Scheduler::Scheduler(const Machine& machine, const std::vector<const Job*>& jobs)
    : whole_(machine),
      free_(machine),
      waiting_(jobs.begin(), jobs.end()),
      shares_(
          std::clamp<std::size_t>(waiting_.size(), 1, std::min(machine.cores, machine.most_jobs))),
      gpu_shares_(std::min(shares_, machine.gpus.size() + 1)) {
  // A job that can run nowhere else has the first claim to a GPU.
  if (machine.gpus.empty()) return;
  waiting_.sort([](const Job* left, const Job* right) {
    return left->backend == BackendChoice::kGpu && right->backend != BackendChoice::kGpu;
  });
}

// A job that names only one of threads and memory gets at least the same part of the other.
std::optional<Grant> Scheduler::offer(const Job& job, bool with_gpu) const {
  const std::size_t shares = with_gpu ? gpu_shares_ : shares_;
  const u64 per_core = std::max<u64>(whole_.memory / whole_.cores, 1);
  const u64 memory = std::min(
      whole_.memory,
      job.memory.value_or(std::max(whole_.memory / shares, per_core * job.threads.value_or(0))));
  const u64 fair_cores = std::max(whole_.cores / shares, job.memory ? memory / per_core : 0);
  const unsigned threads =
      job.threads.value_or(static_cast<unsigned>(std::min<u64>(fair_cores, whole_.cores)));
  if (memory > free_.memory || std::min(threads, whole_.cores) > free_.cores) return std::nullopt;
  return Grant{&job, threads, memory, with_gpu ? std::optional(free_.gpus.front()) : std::nullopt};
}

std::optional<Grant> Scheduler::next() {
  if (free_.most_jobs == 0 || free_.cores == 0) return std::nullopt;
  for (auto place = waiting_.begin(); place != waiting_.end(); ++place) {
    const Job& job = **place;
    std::optional<Grant> grant;
    if (job.backend != BackendChoice::kCpu && !free_.gpus.empty()) grant = offer(job, true);
    // On a machine without a GPU, a job that demands one runs, and says so itself.
    if (!grant && (job.backend != BackendChoice::kGpu || whole_.gpus.empty())) {
      grant = offer(job, false);
    }
    if (!grant) continue;
    waiting_.erase(place);
    --free_.most_jobs;
    free_.cores -= std::min(grant->threads, whole_.cores);
    free_.memory -= grant->memory;
    if (grant->gpu) free_.gpus.erase(free_.gpus.begin());
    return grant;
  }
  return std::nullopt;
}

void Scheduler::release(const Grant& grant) {
  ++free_.most_jobs;
  free_.cores += std::min(grant.threads, whole_.cores);
  free_.memory += grant.memory;
  if (grant.gpu) free_.gpus.push_back(*grant.gpu);
}

}  // namespace statewave::batch
