#include "host/batch/scheduler.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace statewave::batch {
namespace {

TEST(Scheduler, NamesTheVisibleDevices) {
  using ::testing::ElementsAre;
  EXPECT_THAT(name_gpus(2, nullptr), ElementsAre("0", "1"));
  EXPECT_THAT(name_gpus(2, "5,GPU-a1,-1,3"), ElementsAre("5", "GPU-a1"));
  EXPECT_THAT(name_gpus(0, ""), ElementsAre());
}

TEST(Scheduler, FewJobsShareTheWholeMachine) {
  const Job job;
  Scheduler scheduler({.cores = 8, .memory = 8000}, {&job, &job});
  for (int i = 0; i < 2; ++i) {
    const Grant grant = scheduler.next().value_or(Grant());
    EXPECT_EQ(grant.threads, 4);
    EXPECT_EQ(grant.memory, 4000);
  }
}

TEST(Scheduler, RunsEveryJobAndNeverGivesOutMoreThanItHas) {
  for (u32 seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto draw = [&](u32 most) { return static_cast<u32>(random() % most); };
    const Machine machine{1 + draw(16), 1000 + draw(9000), name_gpus(draw(4), nullptr),
                          1 + draw(20)};
    std::vector<Job> jobs(1 + draw(30));
    std::vector<const Job*> waiting;
    for (Job& job : jobs) {
      job.backend = static_cast<BackendChoice>(draw(3));
      if (draw(2) == 0) job.threads = 1 + draw(20);
      if (draw(2) == 0) job.memory = 1 + draw(12000);
      waiting.push_back(&job);
    }
    Scheduler scheduler(machine, waiting);
    std::vector<Grant> running;
    std::multiset<const Job*> ended;
    for (;;) {
      while (const std::optional<Grant> grant = scheduler.next()) running.push_back(*grant);
      if (running.empty()) break;
      u64 cores = 0;
      u64 memory = 0;
      std::set<std::string> gpus;
      for (const Grant& grant : running) {
        cores += std::min(grant.threads, machine.cores);
        memory += grant.memory;
        ASSERT_GT(grant.threads, 0);
        ASSERT_TRUE(!grant.gpu || gpus.insert(*grant.gpu).second);
        ASSERT_TRUE(grant.job->backend == BackendChoice::kAuto || machine.gpus.empty() ||
                    grant.gpu.has_value() == (grant.job->backend == BackendChoice::kGpu));
      }
      ASSERT_LE(cores, machine.cores);
      ASSERT_LE(memory, machine.memory);
      ASSERT_LE(running.size(), machine.most_jobs);
      std::swap(running[draw(static_cast<u32>(running.size()))], running.back());
      scheduler.release(running.back());
      ended.insert(running.back().job);
      running.pop_back();
    }
    EXPECT_THAT(ended, ::testing::ElementsAreArray(waiting));
  }
}

}  // namespace
}  // namespace statewave::batch
