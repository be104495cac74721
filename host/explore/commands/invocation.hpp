// One run of a command: its options and limits, its models, and the end of its output.
#pragma once

#include <deque>

#include "host/command/command.hpp"
#include "host/explore/stepping/open.hpp"
#include "host/system/resources.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave::explore {

using command::Json;
using command::Status;

// A model, and perhaps its guide.
using ModelFiles = std::vector<std::filesystem::path>;

// Throws UsageError.
ModelFiles as_model(std::span<const std::string> words);

// The options of every command here, and those of one that lists a whole state space.
void add_model_options(cxxopts::Options& options);
void add_search_options(cxxopts::Options& options);

class Invocation {
 public:
  Invocation(const cxxopts::ParseResult& parsed, const Console& console);

  [[nodiscard]] const cxxopts::ParseResult& parsed() const { return parsed_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Console& console() const { return console_; }
  [[nodiscard]] bool has(const std::string& flag) const { return parsed_[flag].as<bool>(); }

  // Each time that an option was given.
  [[nodiscard]] std::vector<cxxopts::KeyValue> given(std::string_view name) const;
  [[nodiscard]] std::optional<u64> number(std::string_view name, std::int64_t least,
                                          std::int64_t most) const;

  // The function throws Stopped on a signal, and past the time limit.
  [[nodiscard]] std::function<void()> poll() const;

  // Work that goes past --memory throws std::bad_alloc while this lives.
  [[nodiscard]] AllocationLimit limit_memory() const;

  // It lasts as long as the invocation.
  ReadContext& make_context(const ModelFiles& files, const ReadSettings& settings);

  // These throw InputError, also for a model that cannot start, and Stopped.
  StateSpace list_states(const ModelFiles& files, const ReadSettings& settings);
  std::unique_ptr<Stepper> open(const ModelFiles& files, const Part& part = {});
  static void confirm_start(const Stepper& stepper, const ModelFiles& files);

  void warn(std::string message);

  // Starts a member of the JSON document whose value the caller writes, piece by piece.
  std::ostream& open_member(std::string_view name);

  // Notes the reason, after which `finish` makes no pass of anything.
  void stop(Stop reason, std::string obstacle = {});

  // Runs the work, and calls `stop` if a limit ends it.
  void until_stopped(const std::function<void()>& work);

  // Writes the rest of the JSON document, or says why the work has stopped.
  Status finish(Status status, const Json& members = Json::object());

 private:
  void show_warnings();

  const cxxopts::ParseResult& parsed_;
  const Console& console_;
  Options options_;
  Stopwatch clock_;
  std::deque<ReadContext> contexts_;  // What is compiled keeps a reference to its own.
  Json diagnostics_ = Json::array();
  bool has_opened_ = false;
  Stop stop_ = Stop::kNone;
  std::string obstacle_;
};

// Like command::execute. A limit that ends `run` gives the status for incomplete work.
int invoke(cxxopts::Options options, std::string_view statuses,
           const std::function<Status(Invocation&)>& run, std::span<const char* const> arguments,
           const Console& console);

}  // namespace statewave::explore
