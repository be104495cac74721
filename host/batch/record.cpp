#include "host/batch/record.hpp"

#include <sys/wait.h>

#include <cstring>

namespace statewave::batch {
namespace {

// A trace may have millions of steps, and stays in the job's own output.
Json parse_without_traces(const std::string& text) {
  const Json document = Json::parse(
      text,
      [](int depth, Json::parse_event_t event, const Json& value) {
        return depth != 3 || event != Json::parse_event_t::key || value != "trace";
      },
      false);
  return document.is_object() ? document : Json::object();
}

// The first error, or else the first violation.
std::string detail_of(const Json& result) {
  for (const Json& diagnostic : result.value("diagnostics", Json::array())) {
    if (diagnostic.value("severity", "") != "error") continue;
    std::string message = diagnostic.value("message", "");
    if (!diagnostic.contains("file")) return message;
    return fmt::format("{}:{}:{}: {}", diagnostic.value("file", ""), diagnostic.value("line", 0),
                       diagnostic.value("column", 0), message);
  }
  for (const Json& check : result.value("checks", Json::array())) {
    if (check.value("verdict", "") != "fail") continue;
    return fmt::format("{}: {}", check.value("name", ""), check.value("detail", "fails"));
  }
  return result.value("obstacle", "");
}

}  // namespace

const char* name_of(Outcome outcome) {
  constexpr const char* kNames[] = {"ok",    "not-run", "incomplete",
                                    "error", "crashed", "unexpected"};
  return kNames[static_cast<int>(outcome)];
}

command::Status status_of(Outcome outcome) {
  constexpr command::Status kStatuses[] = {command::kSuccess,    command::kIncomplete,
                                           command::kIncomplete, command::kBadInput,
                                           command::kFailure,    command::kViolation};
  return kStatuses[static_cast<int>(outcome)];
}

bool Record::is_finished() const {
  const bool was_cut = stopped == "time-limit" || stopped == "memory" || stopped == "interrupt";
  return (verdict == "pass" || verdict == "fail") && !was_cut;
}

Outcome Record::outcome(const Job& job) const {
  if (verdict.empty()) return Outcome::kNotRun;
  if (verdict == "crashed") return Outcome::kCrashed;
  if (verdict == "incomplete") return Outcome::kIncomplete;
  if (verdict == "error") return job.expected == verdict ? Outcome::kOk : Outcome::kError;
  if (verdict != job.expected) return Outcome::kUnexpected;
  return is_finished() ? Outcome::kOk : Outcome::kIncomplete;
}

// A verdict counts only if the document and the exit status both give it.
Record make_record(const Grant& grant, const Ending& ending) {
  Record record{.verdict = "crashed", .seconds = ending.seconds};
  record.given = {{"threads", grant.threads}, {"memory", grant.memory}};
  if (grant.gpu) record.given["gpu"] = *grant.gpu;
  if (WIFSIGNALED(ending.status)) {
    const int signal = WTERMSIG(ending.status);
    record.stopped = ending.killed_for;
    if (!record.stopped.empty()) record.verdict = "incomplete";
    record.detail = record.stopped.empty()
                        ? fmt::format("ended by signal {} ({})", signal, strsignal(signal))
                        : "it did not stop by itself, and was killed";
    return record;
  }
  const int status = WEXITSTATUS(ending.status);
  const Json result = parse_without_traces(ending.output);
  if (status > command::kFailure ||
      result.value("verdict", "") != command::verdict_of(static_cast<command::Status>(status))) {
    record.detail = fmt::format("ended with status {} and no result to match", status);
    return record;
  }
  if (status != command::kFailure) record.verdict = result.value("verdict", "");
  record.stopped = result.value("stopped", "");
  record.detail = detail_of(result);
  record.result = result;
  return record;
}

Json as_json(const Job& job, const Record& record) {
  return {{"name", job.name},          {"outcome", name_of(record.outcome(job))},
          {"expected", job.expected},  {"verdict", record.verdict},
          {"stopped", record.stopped}, {"detail", record.detail},
          {"seconds", record.seconds}, {"given", record.given},
          {"result", record.result}};
}

Record record_from(const Json& json) {
  Record record;
  json.at("verdict").get_to(record.verdict);
  json.at("stopped").get_to(record.stopped);
  json.at("detail").get_to(record.detail);
  json.at("seconds").get_to(record.seconds);
  record.given = json.at("given").get_ref<const Json::object_t&>();
  record.result = json.at("result").get_ref<const Json::object_t&>();
  return record;
}

}  // namespace statewave::batch
