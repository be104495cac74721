// Lets a test set up the stand-in for CUDA, and make it fail.
#pragma once

#include <cstddef>

namespace standin {

struct Settings {
  bool has_driver = true;
  std::size_t memory = std::size_t{1} << 30;
  long allocations_left = -1;  // Then each fails, whatever is reported as free. Negative: no end.
  long launches_left = -1;
  int devices = 1;  // They share their memory.
  int chosen_device = 0;
};

inline Settings settings;

std::size_t allocated_bytes();

}  // namespace standin
