// Runs the searches that a model asks for, and makes one result of them.
#pragma once

#include "compiler/network/pack.hpp"
#include "compiler/network/task.hpp"
#include "host/search/result.hpp"

namespace statewave {

// Which of a model's searches one is. A task has a further round each time that it is deepened.
struct SearchNumber {
  u32 task = 0;
  u32 round = 0;
};

// How the caller wants the two kinds of work to be run.
struct Workshop {
  std::function<void(const std::function<void()>&)> compile;
  std::function<SearchResult(const Model&, SearchNumber)> search;
};

// Searches again for as long as a search comes to the edge of its network's tables.
SearchResult run_tasks(const std::vector<Task>& tasks, const Workshop& workshop);

}  // namespace statewave
