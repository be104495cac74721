// Prints the rate of random reads alone, for the scripts that put it beside a model of their own.
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "host/bench/ceiling.hpp"

int main(int argc, char** argv) try {
  namespace bench = statewave::bench;
  const char* const choice = argc == 2 ? argv[1] : "";
  const bool on_gpu = choice == std::string_view("gpu");
  const unsigned long threads = std::strtoul(choice, nullptr, 10);
  if (!on_gpu && (threads == 0 || threads > 1024)) {
    std::cerr << "usage: ceiling THREADS|gpu\n";
    return 2;
  }
  const bench::Ceiling ceiling = on_gpu
                                     ? bench::measure_gpu_ceiling()
                                     : bench::measure_cpu_ceiling(static_cast<unsigned>(threads));
  std::cout << "{\"reads_per_second\": " << ceiling.reads_per_second
            << ", \"free_bytes\": " << ceiling.free_bytes << "}\n";
} catch (const std::exception& error) {
  std::cerr << "ceiling: " << error.what() << '\n';
  return 1;
}
