// The state graph of a model that is small enough to draw, from a short search of its own.
#pragma once

#include "host/cli/options.hpp"
#include "host/report/report.hpp"

namespace statewave {

struct SmallGraph {
  std::optional<StateSpace> space;
  std::string remark;                  // Why there is none, or of which process it is.
  const CheckResult* check = nullptr;  // Of a script: the assertion whose process it is.
};

// The search is on one thread of this process, with no checkpoint. A failure ends in the remark.
SmallGraph find_small_graph(const Options& options, const Report& report, bool is_script,
                            const std::atomic<bool>* interrupt);

// For reading the model once more, without its properties.
ReadContext plain_context(const Options& options);

}  // namespace statewave
