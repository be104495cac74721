// Checks models from a C++17 program: load, check, and read the result.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)

namespace statewave::api {

// Names with their values, as the model writes them.
using Values = std::vector<std::pair<std::string, std::string>>;

struct Message {
  std::string text;
  std::string file;      // Empty if it is about no file.
  std::size_t line = 0;  // From 1, as is the column.
  std::size_t column = 0;
};

// A fault in a model's files. what() has the place, the source line and a caret.
class ModelError : public std::runtime_error {
 public:
  ModelError(const std::string& rendered, Message said)
      : std::runtime_error(rendered), message(std::move(said)) {}

  Message message;
};

// Each member of these two is the option of the command line with that name.
struct LoadOptions {
  std::vector<std::filesystem::path> companions;  // Files that go with the model, such as a guide.
  std::vector<std::filesystem::path> search_path;
  Values defines;
  bool check_invariant = true;
  std::optional<std::int64_t> set_size;
  std::optional<std::int64_t> minint;
  std::optional<std::int64_t> maxint;
  std::optional<std::string> goal;
  std::optional<std::string> process;
  std::optional<std::uint64_t> assertion_line;
  std::optional<std::string> semantics;
};

enum class Backend : std::uint8_t { kAuto, kCpu, kGpu };

struct CheckOptions {
  Backend backend = Backend::kAuto;
  unsigned threads = 0;                 // 0: the cores that this process may use.
  std::optional<std::uint64_t> memory;  // Bytes for the search.
  std::optional<std::uint64_t> max_states;
  std::optional<double> time_limit;  // Seconds.
  bool keep_going = false;
  bool check_deadlock = true;
  bool check_infinite_activity = true;
  const std::atomic<bool>* cancel = nullptr;  // Any thread may set it, to stop the search.
};

enum class Verdict : std::uint8_t { kPass, kFail, kIncomplete };

struct Step {
  std::string label;
  Values changes;
};

struct Check {
  std::string name;
  std::string kind;  // Such as "deadlock", "invariant" or "refinement".
  Verdict verdict = Verdict::kIncomplete;
  // The rest is a shortest counterexample, for a check that fails.
  Values initial;
  std::vector<Step> trace;
  std::optional<std::size_t> loop_start;  // From this step on, the trace repeats for ever.
  std::string detail;
};

struct Result {
  Verdict verdict = Verdict::kIncomplete;  // A search that was cut short never passes.
  bool complete = false;                   // Whether every check was decided on all states.
  bool on_gpu = false;
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t depth = 0;
  std::vector<Check> checks;
  std::vector<Message> warnings;
};

// A model that has been read. It serves one check.
class Model {
 public:
  Model(Model&& other) noexcept;
  Model& operator=(Model&& other) noexcept;
  ~Model();

 private:
  struct Loaded;

  explicit Model(std::unique_ptr<Loaded> loaded);
  friend Model load(const std::filesystem::path& file, const LoadOptions& options);
  friend Result check(Model model, const CheckOptions& options);

  std::unique_ptr<Loaded> loaded_;
};

// The extension picks the language. Throws ModelError, and std::invalid_argument for bad options.
Model load(const std::filesystem::path& file, const LoadOptions& options = {});

// Throws ModelError for a fault that only the search meets, and std::runtime_error if a GPU fails,
// or is demanded and missing.
Result check(Model model, const CheckOptions& options = {});

// Such as "0.1.0".
const char* version();

}  // namespace statewave::api

#pragma GCC visibility pop
