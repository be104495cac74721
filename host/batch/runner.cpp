#include "host/batch/runner.hpp"

#include <unistd.h>

#include <csignal>
#include <list>
#include <thread>

#include "host/batch/child.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave::batch {
namespace {

constexpr std::chrono::milliseconds kPollInterval{10};

// A job of a batch that a launcher started is no rank, and it sees only the GPU that it was given.
std::vector<std::string> environment_for(const Grant& grant) {
  constexpr std::string_view kDevices = "CUDA_VISIBLE_DEVICES=";
  std::vector<std::string> variables{std::string(kDevices) + grant.gpu.value_or("")};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!text.starts_with("OMPI_") && !text.starts_with("PMIX_") && !text.starts_with(kDevices)) {
      variables.emplace_back(text);
    }
  }
  return variables;
}

std::vector<std::string> arguments_for(const Grant& grant, const Results& results) {
  const Job& job = *grant.job;
  std::vector<std::string> words{"statewave", "check"};
  words.insert(words.end(), job.arguments.begin(), job.arguments.end());
  words.insert(words.end(), job.storage.begin(), job.storage.end());
  words.insert(words.end(), {"--json", fmt::format("--backend={}", name_of(job.backend)),
                             fmt::format("--threads={}", grant.threads),
                             fmt::format("--memory={}", grant.memory)});
  if (job.time_limit) words.push_back(fmt::format("--time-limit={}", *job.time_limit));
  if (job.has_checkpoint) words.push_back("--checkpoint=" + results.checkpoint(job).string());
  return words;
}

// --memory counts neither a trace nor the CUDA runtime.
u64 hard_memory_limit(const Grant& grant) {
  return grant.memory + grant.memory / 10 + (u64{grant.gpu ? 1024U : 64U} << 20);
}

class Running {
 public:
  Running(Grant grant, const RunOptions& options, const Results& results)
      : grant_(std::move(grant)),
        grace_(options.grace),
        child_({options.program, arguments_for(grant_, results), environment_for(grant_),
                results.models(), results.log(*grant_.job)}) {}

  [[nodiscard]] const Grant& grant() const { return grant_; }

  std::optional<Ending> poll(bool is_interrupted) {
    const double now = clock_.seconds();
    if (const std::optional<int> status = child_.poll()) {
      if (killed_for_.empty() && asked_at_) killed_for_ = "interrupt";
      return Ending{*status, child_.output(), now, killed_for_};
    }
    // A scheduler may have sent SIGTERM to the job too, and a second one would end it unsaved. A
    // job gets a moment first, since a signal between fork and exec is lost.
    if (is_interrupted && !asked_at_ && now > kStartSeconds) {
      child_.send(SIGINT);
      asked_at_ = now;
    }
    const std::optional<double> limit = grant_.job->time_limit;
    if (asked_at_ && now > *asked_at_ + grace_) kill_for("interrupt");
    if (limit && now > *limit + grace_) kill_for("time-limit");
    if (child_.resident_bytes() > hard_memory_limit(grant_)) kill_for("memory");
    return std::nullopt;
  }

 private:
  static constexpr double kStartSeconds = 0.1;

  void kill_for(const char* reason) {
    if (killed_for_.empty()) killed_for_ = reason;
    child_.send(SIGKILL);
  }

  Grant grant_;
  double grace_;
  Stopwatch clock_;
  Child child_;
  std::optional<double> asked_at_;  // When it was asked to stop.
  std::string killed_for_;
};

}  // namespace

void run_jobs(const std::vector<const Job*>& jobs, const RunOptions& options, Results& results,
              const Console& console) {
  Scheduler scheduler(options.machine, jobs);
  std::list<Running> running;
  std::size_t ended = 0;
  for (bool may_start = true;;) {
    const bool is_interrupted = console.interrupt != nullptr && *console.interrupt;
    if (std::exchange(may_start, false) && !is_interrupted) {
      while (const std::optional<Grant> grant = scheduler.next()) {
        running.emplace_back(*grant, options, results);
      }
    }
    if (running.empty()) return;
    std::this_thread::sleep_for(kPollInterval);
    for (auto process = running.begin(); process != running.end();) {
      const std::optional<Ending> ending = process->poll(is_interrupted);
      if (!ending) {
        ++process;
        continue;
      }
      const Job& job = *process->grant().job;
      const Record record = make_record(process->grant(), *ending);
      results.save(job, record, ending->output);
      console.err << fmt::format("[{}/{}] {}: {} in {:.2f} s\n", ++ended, jobs.size(),
                                 printable(job.name), name_of(record.outcome(job)), record.seconds);
      scheduler.release(process->grant());
      process = running.erase(process);
      may_start = true;
    }
  }
}

}  // namespace statewave::batch
