// Decides a property of each notation. All throw what the world throws.
#pragma once

#include "host/logic/world.hpp"

namespace statewave::logic {

Judgement judge(World& world, const Mcl& mcl);
Judgement judge(World& world, const Ltl& ltl);
Judgement judge(World& world, const Pattern& pattern);
Judgement judge(World& world, const Tctl& tctl);

// "steps 3 to 5 can repeat for ever", of a run with a loop.
std::string describe_loop(const Run& run, bool is_fair);

}  // namespace statewave::logic
