// The steps of a Rebeca model as arrows: each message is drawn where it is served.
#pragma once

#include <memory>

#include "host/pages/chart.hpp"

namespace statewave {

std::unique_ptr<Charter> make_actor_charter();

}  // namespace statewave
