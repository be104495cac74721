// Runs the commands on files in a folder, with standard output kept apart.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "host/explore/explore.hpp"
#include "tests/support/files.hpp"

namespace statewave::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

struct Reply {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

inline Reply call(const Words& arguments) {
  std::vector<const char*> words{"statewave"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  std::ostringstream out;
  std::ostringstream err;
  const Runner runner = explore_command(arguments.front());
  const int status = (runner != nullptr ? runner : run_program)(words, {out, err});
  return {status, out.str(), err.str()};
}

inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

inline std::string example(const std::string& name) {
  return STATEWAVE_MODELS "/" + name;
}

// The message of a command that must be refused.
inline std::string refusal_of(const Words& arguments) {
  const Reply reply = call(arguments);
  EXPECT_EQ(reply.status, 2) << reply.out << reply.err;
  return reply.err;
}

}  // namespace statewave::testing
