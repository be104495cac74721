// Checks a model, and prints each counterexample. Usage: check-model FILE [GUIDE]
#include <iostream>
#include <statewave/statewave.hpp>

namespace sw = statewave::api;

int main(int argc, char** argv) try {
  if (argc < 2) {
    std::cerr << "usage: check-model FILE [GUIDE]\n";
    return 2;
  }
  sw::LoadOptions reading;
  reading.companions.assign(argv + 2, argv + argc);
  sw::CheckOptions options;
  options.keep_going = true;
  const sw::Result result = sw::check(sw::load(argv[1], reading), options);

  std::cout << result.states << " states, " << result.transitions << " transitions\n";
  for (const sw::Check& check : result.checks) {
    if (check.verdict != sw::Verdict::kFail) continue;
    std::cout << check.name << " fails: " << check.detail << '\n';
    for (const sw::Step& step : check.trace) std::cout << "  " << step.label << '\n';
  }
  if (result.verdict == sw::Verdict::kIncomplete) return 3;
  return result.verdict == sw::Verdict::kPass ? 0 : 1;
} catch (const sw::ModelError& error) {
  std::cerr << error.what();
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 4;
}
