// Runs 'check' in a folder, and reads back the files that it writes.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/scripts.hpp"

namespace statewave::testing {

class Writing : public ::testing::Test {
 protected:
  [[nodiscard]] std::string path_of(const std::string& name) const {
    return (folder.path() / name).string();
  }

  [[nodiscard]] std::string content(const std::string& name) const {
    return std::string(Source::read(path_of(name)).text());
  }

  // The trace, in the format that the name asks for, of a check that must fail.
  std::string traced(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"check", "--trace", path_of(name)});
    const Answer answer = run_command(arguments);
    EXPECT_EQ(answer.status, 1) << answer.text;
    return content(name);
  }

  Folder folder;
};

}  // namespace statewave::testing
