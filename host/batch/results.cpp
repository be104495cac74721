#include "host/batch/results.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "host/batch/files.hpp"
#include "host/batch/summary.hpp"

namespace statewave::batch {
namespace {

constexpr int kRecordFormat = 1;

// The options that a checkpoint does not depend on.
Json resources_of(const Job& job) {
  Json json{{"backend", name_of(job.backend)}, {"threads", job.threads.value_or(0)}};
  if (job.memory) json["memory"] = *job.memory;
  if (job.time_limit) json["time-limit"] = *job.time_limit;
  return json;
}

// What has finished within a limit would finish within a higher one.
bool is_covered(const Json& now, const Json& then) {
  const auto is_no_lower = [&](const char* limit) {
    return !now.contains(limit) || (then.contains(limit) && now.at(limit) >= then.at(limit));
  };
  return now.at("backend") == then.at("backend") && now.at("threads") == then.at("threads") &&
         is_no_lower("memory") && is_no_lower("time-limit");
}

}  // namespace

Results::Results(const std::filesystem::path& folder, std::filesystem::path models,
                 const std::filesystem::path& program)
    : folder_(absolute(folder)),
      models_(std::move(models)),
      program_(digest_of(contents_of(program))) {
  for (const char* part : {"jobs", "output"}) {
    std::error_code error;
    create_directories(folder_ / part, error);
    if (!error) continue;
    throw UsageError(fmt::format("cannot write to '{}': {}", folder.string(), error.message()));
  }
}

std::filesystem::path Results::file(const Job& job) const {
  return folder_ / "jobs" / (job.stem + ".json");
}

std::filesystem::path Results::log(const Job& job) const {
  return folder_ / "output" / (job.stem + ".log");
}

std::filesystem::path Results::checkpoint(const Job& job) const {
  return folder_ / "checkpoints" / job.stem;
}

// Empty for what cannot be read, or could not be read a second time.
const std::string& Results::digest(const std::string& input) {
  const auto [entry, is_new] = digests_.try_emplace(input);
  std::error_code unknown;
  try {
    if (is_new && is_regular_file(models_ / input, unknown)) {
      entry->second = Source::read(models_ / input).digest();
    }
  } catch (const InputError&) {
    entry->second.clear();
  }
  return entry->second;
}

// Null if there is none, or it is damaged or of another format.
Json Results::load(const Job& job) const {
  const Json saved = Json::parse(contents_of(file(job)), nullptr, false);
  return saved.contains("format") && saved.at("format") == kRecordFormat ? saved : Json();
}

bool Results::is_same_search(const Job& job, const Json& saved) try {
  const auto is_unchanged = [&](const Json& input) {
    return input.at("digest") == digest(input.at("file").get<std::string>());
  };
  return saved.at("arguments") == Json(job.arguments) &&
         std::ranges::all_of(saved.at("result").value("inputs", Json::array()), is_unchanged);
} catch (const Json::exception&) {
  return false;
}

Record Results::recall(const Job& job, const Json& saved) try {
  if (saved.is_null()) return {};
  if (saved.at("program") == program_ && is_covered(resources_of(job), saved.at("resources")) &&
      is_same_search(job, saved)) {
    return record_from(saved);
  }
  return {.detail = "the job, a file or the program has changed since it ran"};
} catch (const Json::exception&) {
  return {.detail = "its result is damaged"};
}

bool Results::prepare(const Job& job, bool afresh) {
  Json saved = load(job);
  const Record record = recall(job, saved);
  if (afresh || !record.is_finished()) {
    if (afresh || (!saved.is_null() && !is_same_search(job, saved))) remove_all(checkpoint(job));
    if (job.has_checkpoint) create_directories(checkpoint(job).parent_path());
    return true;
  }
  if (saved["expected"] != job.expected) {
    saved.update(as_json(job, record));
    write_atomically(file(job), command::json_text(saved));
  }
  return false;
}

// The record comes last, so that a finished job always has its output.
void Results::save(const Job& job, const Record& record, std::string_view output) {
  const std::filesystem::path document = folder_ / "output" / (job.stem + ".json");
  if (record.result.empty()) {
    remove(document);
  } else {
    write_atomically(document, output);
  }
  Json json{{"format", kRecordFormat}};
  json.update(as_json(job, record));
  json["arguments"] = job.arguments;
  json["resources"] = resources_of(job);
  json["version"] = STATEWAVE_VERSION;
  json["program"] = program_;
  write_atomically(file(job), command::json_text(json));
  if (record.is_finished()) remove_all(checkpoint(job));
}

// Under the lock, the shard that writes last has also read last. Where the file system has no
// locks, the files are still whole, and --summary brings them up to date.
std::vector<Record> Results::summarise(const std::vector<Job>& jobs) {
  const File lock(folder_ / ".lock", O_RDWR | O_CREAT);
  flock(lock.get(), LOCK_EX);
  digests_.clear();
  std::vector<Record> records;
  records.reserve(jobs.size());
  std::vector<Entry> entries;
  entries.reserve(jobs.size());
  for (const Job& job : jobs)
    entries.push_back({&job, &records.emplace_back(recall(job, load(job)))});
  write_atomically(folder_ / "summary.csv", as_csv(entries));
  write_atomically(folder_ / "junit.xml", as_junit(entries));
  return records;
}

}  // namespace statewave::batch
