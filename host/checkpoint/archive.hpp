// The folder of a checkpoint: files of records that only grow, and a manifest that says how much of
// each is good. Replacing the manifest is the one step that changes the checkpoint.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "compiler/network/numbers.hpp"
#include "compiler/syntax/source.hpp"
#include "host/system/files.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave {

// What a checkpoint is of.
struct Subject {
  std::vector<Input> inputs;
  std::vector<std::string> options;  // Those that change the result.
};

class Archive {
 public:
  struct Record {
    u64 kind = 0;
    std::function<Numbers()> read;
  };

  // Makes the folder, or checks all of the checkpoint in it. Throws InputError, with nothing
  // changed, if that is damaged, in use or another subject's.
  Archive(std::filesystem::path folder, Subject subject, double interval,
          std::function<void(std::string)> warn);

  [[nodiscard]] bool has(const std::string& name) const { return files_.contains(name); }
  void for_each_record(const std::string& name,
                       const std::function<void(const Record&)>& visit) const;

  // Whether the interval has passed since the last attempt to commit.
  [[nodiscard]] bool is_due() const { return since_commit_.seconds() >= interval_; }

  // Keeps all that `work` appends and drops, or else none of it, and warns.
  bool commit(const std::function<void()>& work);
  void append(const std::string& name, u64 kind, std::span<const u64> numbers);
  void drop(const std::string& name) { pending_.erase(name); }

  // Throws InputError. The reason completes "the checkpoint in DIR".
  [[noreturn]] void refuse(std::string_view reason) const;

 private:
  struct Extent {
    u64 bytes = 0;
    u64 checksum = 0;

    bool operator==(const Extent&) const = default;
  };
  using Files = std::map<std::string, Extent>;

  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const;
  void open();
  void read_manifest();
  void write_manifest(const Files& files) const;
  void verify(const std::string& name, Extent extent) const;

  // Gives back the room of whatever the manifest does not name.
  void sweep() const;

  std::filesystem::path folder_;
  Subject subject_;
  double interval_;
  std::function<void(std::string)> warn_;
  std::optional<File> lock_;
  Files files_;
  Files pending_;
  Stopwatch since_commit_;
  bool has_warned_ = false;
};

}  // namespace statewave
