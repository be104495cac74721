// Runs jobs as processes, and holds them to their limits.
#pragma once

#include "host/batch/results.hpp"

namespace statewave::batch {

struct RunOptions {
  std::filesystem::path program;
  Machine machine;
  double grace = 30;  // Seconds that a job has to stop by itself, before it is killed.
};

// Saves each result as it comes. After an interrupt it starts nothing, and waits for what runs.
void run_jobs(const std::vector<const Job*>& jobs, const RunOptions& options, Results& results,
              const Console& console);

}  // namespace statewave::batch
