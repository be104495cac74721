// What a run takes of the machine, and what it leaves in a checkpoint, as its options ask.
#pragma once

#include "host/cli/options.hpp"
#include "host/ranks/transport.hpp"

namespace statewave {

// What this process may still take on the host, if it shares that with some others.
u64 memory_left(const Options& options, u32 sharers = 1);

EngineOptions engine_options(const Options& options, Neighbours neighbours);

// The options that a search's result depends on, as one could type them.
std::vector<std::string> telling_options(const Options& options);

}  // namespace statewave
