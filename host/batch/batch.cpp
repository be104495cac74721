#include "host/batch/batch.hpp"

#include "host/batch/runner.hpp"
#include "host/batch/summary.hpp"
#include "host/report/units.hpp"
#include "host/system/resources.hpp"

namespace statewave::batch {
namespace {

struct Shard {
  u64 number = 1;
  u64 count = 1;

  [[nodiscard]] bool holds(std::size_t job) const { return job % count == number - 1; }
};

struct Request {
  std::filesystem::path file;
  std::filesystem::path folder;
  Shard shard;
  RunOptions run;
  bool afresh = false;
  bool only_summary = false;
  bool json = false;
};

cxxopts::Options describe_options() {
  cxxopts::Options options(
      "statewave",
      "Runs the jobs of a TOML file over the GPUs and cores present, each as a process of its "
      "own.\nA job that is finished and unchanged is not run again.\n");
  options.custom_help("batch JOBS.toml -o DIR [OPTION...]");
  const auto text = [] { return cxxopts::value<std::string>(); };
  auto add = options.add_options();
  add("o,output", "The folder for the results", text(), "DIR");
  add("shard", "Run only the Kth of N parts, counted from 1", text(), "K/N");
  add("jobs", "The most jobs at a time (default: one a core)", text(), "N");
  add("threads", "Cores for all jobs together (default: those this process may use)", text(), "N");
  add("memory", "Memory for all jobs together (default: most of what is free)", text(), "SIZE");
  add("grace", "Kill a job this long after it should have stopped (default: 30)", text(),
      "SECONDS");
  add("force", "Run every job from its start, even a finished one");
  add("summary", "Run nothing; write and show the summary of the results so far");
  return options;
}

Shard shard_of(const cxxopts::KeyValue& option) {
  std::string_view text = option.value();
  const u64 number = take_number<u64>(text).value_or(0);
  const bool has_slash = text.starts_with('/');
  text.remove_prefix(has_slash ? 1 : 0);
  const u64 count = take_number<u64>(text).value_or(0);
  if (number == 0 || number > count || !has_slash || !text.empty()) {
    refuse(option, "K/N with K from 1 to N");
  }
  return {number, count};
}

Request read_request(const cxxopts::ParseResult& parsed) {
  if (parsed.unmatched().size() != 1) throw UsageError("'batch' needs one file of jobs");
  Request request{.file = parsed.unmatched().front(),
                  .afresh = parsed["force"].as<bool>(),
                  .only_summary = parsed["summary"].as<bool>(),
                  .json = parsed["json"].as<bool>()};
  Machine& machine = request.run.machine;
  machine.cores = std::min<unsigned>(available_cores(), kMaxThreads);
  std::optional<u64> memory;
  for (const cxxopts::KeyValue& option : parsed.arguments()) {
    const std::string& key = option.key();
    if (key == "output") request.folder = option.value();
    if (key == "shard") request.shard = shard_of(option);
    if (key == "jobs") machine.most_jobs = command::thread_count(option);
    if (key == "threads") machine.cores = command::thread_count(option);
    if (key == "memory") memory = size_in_bytes(option);
    if (key == "grace") request.run.grace = positive(option, 1e18, "a positive number of seconds");
  }
  machine.memory = command::usable_memory(memory);
  if (request.folder.empty()) throw UsageError("'batch' needs -o with a folder for the results");
  if (request.afresh && request.only_summary) {
    throw UsageError("--force and --summary cannot go together");
  }
  return request;
}

void run_shard(const std::vector<Job>& jobs, Request& request, Results& results,
               const Console& console) {
  std::vector<const Job*> due;
  u64 skipped = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!request.shard.holds(i)) continue;
    if (results.prepare(jobs[i], request.afresh)) {
      due.push_back(&jobs[i]);
    } else {
      ++skipped;
    }
  }
  Machine& machine = request.run.machine;
  machine.gpus = name_gpus(count_gpus(), std::getenv("CUDA_VISIBLE_DEVICES"));
  console.err << fmt::format("{} to run on {}, {} and {}; {} finished and unchanged\n",
                             counted(due.size(), "job"), counted(machine.gpus.size(), "GPU"),
                             counted(machine.cores, "core"), format_bytes(machine.memory),
                             with_commas(skipped));
  run_jobs(due, request.run, results, console);
}

command::Status serve(Request request, const Console& console) {
  const std::vector<Job> jobs = read_jobs(request.file);
  Results results(request.folder, absolute(request.file).parent_path(), request.run.program);
  if (!request.only_summary) run_shard(jobs, request, results, console);

  const std::vector<Record> records = results.summarise(jobs);
  std::vector<Entry> entries;
  Outcome worst =
      console.interrupt != nullptr && *console.interrupt ? Outcome::kIncomplete : Outcome::kOk;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!request.shard.holds(i)) continue;
    entries.push_back({&jobs[i], &records[i]});
    worst = std::max(worst, entries.back().outcome());
  }
  if (request.json) {
    Json list = Json::array();
    for (const Entry& entry : entries) list.push_back(as_json(*entry.job, *entry.record));
    console.out << command::json_text(
        {{"format", 1}, {"verdict", command::verdict_of(status_of(worst))}, {"jobs", list}});
  } else {
    write_summary(entries, console.out);
  }
  return status_of(worst);
}

}  // namespace
}  // namespace statewave::batch

namespace statewave {

int run_batch(std::span<const char* const> arguments, const Console& console,
              const std::filesystem::path& program) {
  const auto run = [&](const cxxopts::ParseResult& parsed) {
    batch::Request request = batch::read_request(parsed);
    request.run.program = program;
    return batch::serve(std::move(request), console);
  };
  return command::execute({batch::describe_options(),
                           "0 every verdict is as expected, 1 one is not, 2 bad input or usage, 3 "
                           "a job is unfinished, 4 a job crashed or a result could not be written.",
                           run},
                          arguments, console);
}

}  // namespace statewave
