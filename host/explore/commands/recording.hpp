// Reads the traces of a JSON document.
#pragma once

#include "host/explore/commands/feed.hpp"
#include "host/explore/stepping/retrace.hpp"

namespace statewave::explore {

// The document is a whole result, one of its checks, or a list of steps. There is at least one
// trace. Throws InputError.
std::vector<Recording> read_recordings(Feed& feed);

}  // namespace statewave::explore
