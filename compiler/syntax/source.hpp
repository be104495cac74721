// The text of a model file, and what a reader may say about it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <source_location>
#include <vector>

#include "compiler/syntax/diagnostic.hpp"
#include "compiler/syntax/outline.hpp"

namespace statewave {

// 128 bits in hexadecimal, which tell one text from another. It is no defence against forgery.
std::string digest_of(std::string_view text);

class Source {
 public:
  // Drops a byte-order mark and turns every kind of line end into '\n'. Throws InputError for
  // what is not text.
  Source(std::filesystem::path path, std::string text);

  // Reads a file, gzipped or not. Throws InputError.
  static Source read(const std::filesystem::path& path);

  // A text that stands at this offset of another, where its messages point. That one must outlive
  // it.
  static Source within(const Source& outer, std::size_t offset, std::string text);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  [[nodiscard]] std::string digest() const { return digest_of(text_); }

  // Takes time linear in the offset.
  [[nodiscard]] Diagnostic diagnose(Diagnostic::Severity severity, std::size_t offset,
                                    std::string message) const;

  [[noreturn]] void fail(std::size_t offset, std::string message) const;

 private:
  std::filesystem::path path_;
  std::string text_;
  const Source* outer_ = nullptr;
  std::size_t outer_offset_ = 0;
};

// What the user has asked of the readers.
struct ReadSettings {
  std::vector<std::pair<std::string, std::string>> defines;  // Names and values of constants.
  bool check_invariant = true;
  bool flatten = true;
  bool wants_graph = false;  // Of a script, one process is wanted.
  std::optional<std::string> process;
  std::optional<std::uint64_t> assertion_line;
  std::vector<std::string> ltl;
  bool is_fair = false;  // Only weakly fair runs count.
  bool is_compositional = false;
  bool check_ltl_assertions = true;           // The temporal formulas of B and Rebeca.
  std::optional<std::string> semantics;       // Of Rebeca: core, tts or ftts.
  std::optional<std::string> component;       // The part of an architecture that is meant.
  bool is_flat = false;                       // Its primitives are composed in one search.
  std::optional<std::uint64_t> whole_states;  // A protocol with a larger automaton is split.
  // The rest is for B.
  std::optional<std::int64_t> set_size;
  std::optional<std::int64_t> minint;
  std::optional<std::int64_t> maxint;
  std::optional<std::string> goal;  // Empty for the machine's own.
  bool undefined_guards_are_false = false;
};

struct Input {
  std::filesystem::path file;
  std::string digest;
};

// What the readers of one model share.
struct ReadContext {
  ReadSettings settings;
  std::vector<std::filesystem::path> companions;  // The files that were given after the model.
  std::vector<std::filesystem::path> search_path;
  std::vector<Diagnostic> warnings;
  std::vector<Input> inputs;  // Every file that was read, in that order.
  Outline outline;            // Empty unless the model is an architecture.

  // Called now and then during long work. It throws to stop the reading.
  std::function<void()> poll = [] {};

  // Like Source::read, and notes the file among the inputs.
  Source read(const std::filesystem::path& path);

  // Only the first few of each caller are kept, so that one kind cannot crowd out another.
  void warn(const Source& source, std::size_t offset, std::string message,
            std::source_location caller = std::source_location::current());

  // The first of `names` that is a file beside `from`, or else on the search path. Fails at the
  // offset if there is none.
  [[nodiscard]] std::filesystem::path find(const Source& from, std::size_t offset,
                                           const std::vector<std::string>& names) const;

 private:
  std::map<std::pair<std::string_view, std::size_t>, std::size_t> counts_;  // By file and line.
};

// In lower case and with its dot. That of "name.aut.gz" is ".aut.gz".
std::string extension_of(const std::filesystem::path& path);

}  // namespace statewave
