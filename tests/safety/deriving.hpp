// Runs 'statewave contracts'.
#pragma once

#include "host/safety/contracts.hpp"
#include "tests/explore/running.hpp"

namespace statewave::testing {

inline Reply contracts(const Words& arguments) {
  std::vector<const char*> words{"statewave", "contracts"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  std::ostringstream out;
  std::ostringstream err;
  const int status = run_contracts(words, {out, err});
  return {status, out.str(), err.str()};
}

inline std::string contracts_refusal(const Words& arguments) {
  const Reply reply = contracts(arguments);
  EXPECT_EQ(reply.status, 2) << reply.out;
  return reply.err;
}

}  // namespace statewave::testing
