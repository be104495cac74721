// What became of one job, as its JSON file holds it.
#pragma once

#include "host/batch/scheduler.hpp"
#include "host/command/command.hpp"

namespace statewave::batch {

using command::Json;

// Of a job, beside what was expected of it.
enum class Outcome : u8 { kOk, kNotRun, kIncomplete, kError, kCrashed, kUnexpected };

const char* name_of(Outcome outcome);
command::Status status_of(Outcome outcome);

// How a job's process ended.
struct Ending {
  int status = 0;  // As waitpid gives it.
  std::string output;
  double seconds = 0;
  std::string killed_for;  // If the batch killed it: "time-limit", "memory" or "interrupt".
};

struct Record {
  std::string verdict;  // That of the check, or "crashed", or empty for a job that has not run.
  std::string stopped;  // Why it did not reach its end.
  std::string detail;
  double seconds = 0;
  Json given = Json::object();   // The threads, memory and GPU that it had.
  Json result = Json::object();  // The document of 'check --json', without its traces.

  // Whether running it again would tell nothing new.
  [[nodiscard]] bool is_finished() const;
  [[nodiscard]] Outcome outcome(const Job& job) const;
};

Record make_record(const Grant& grant, const Ending& ending);

Json as_json(const Job& job, const Record& record);
Record record_from(const Json& json);  // Throws Json::exception.

}  // namespace statewave::batch
