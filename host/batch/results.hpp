// The folder of results, and which of them still hold.
#pragma once

#include <map>

#include "host/batch/record.hpp"

namespace statewave::batch {

class Results {
 public:
  // `models` is the folder that the paths of the jobs start from. Throws UsageError.
  Results(const std::filesystem::path& folder, std::filesystem::path models,
          const std::filesystem::path& program);

  // Whether the job has to run. If it has, a checkpoint of another search is removed.
  bool prepare(const Job& job, bool afresh);

  void save(const Job& job, const Record& record, std::string_view output);

  // Writes the summaries of all jobs, whichever shard ran them, and returns their records.
  std::vector<Record> summarise(const std::vector<Job>& jobs);

  [[nodiscard]] const std::filesystem::path& models() const { return models_; }
  [[nodiscard]] std::filesystem::path log(const Job& job) const;
  [[nodiscard]] std::filesystem::path checkpoint(const Job& job) const;

 private:
  [[nodiscard]] std::filesystem::path file(const Job& job) const;
  [[nodiscard]] Json load(const Job& job) const;
  [[nodiscard]] bool is_same_search(const Job& job, const Json& saved);
  // The saved record if the program, the options and every file that the job read are unchanged,
  // and otherwise that of a job that has not run.
  [[nodiscard]] Record recall(const Job& job, const Json& saved);
  const std::string& digest(const std::string& input);

  std::filesystem::path folder_;
  std::filesystem::path models_;
  std::string program_;                         // Its digest, which changes with every build.
  std::map<std::string, std::string> digests_;  // By input.
};

}  // namespace statewave::batch
