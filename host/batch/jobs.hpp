// One run of 'statewave check' that a batch asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/search/search.hpp"

namespace statewave::batch {

struct Job {
  std::string name;
  std::string stem;                    // The name, made fit for a file.
  std::vector<std::string> arguments;  // The files, and the options that are not below.
  std::vector<std::string> storage;    // Options that have no bearing on the result.
  BackendChoice backend = BackendChoice::kAuto;
  std::optional<unsigned> threads;
  std::optional<u64> memory;
  std::optional<double> time_limit;
  bool has_checkpoint = false;
  std::string expected = "pass";
};

inline const char* name_of(BackendChoice backend) {
  if (backend == BackendChoice::kAuto) return "auto";
  return backend == BackendChoice::kCpu ? "cpu" : "gpu";
}

// The jobs of a TOML file, with each sweep spelled out. Throws InputError.
std::vector<Job> read_jobs(const std::filesystem::path& path);

}  // namespace statewave::batch
