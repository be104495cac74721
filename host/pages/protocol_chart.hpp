// The steps of behaviour protocols as arrows from the emitter to the acceptor.
#pragma once

#include <memory>

#include "host/pages/chart.hpp"

namespace statewave {

// Throws InputError.
std::unique_ptr<Charter> make_protocol_charter(Source source);

}  // namespace statewave
