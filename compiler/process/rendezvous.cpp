#include "compiler/process/rendezvous.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"

namespace statewave::process {

Event Rendezvous::event_of(u32 gate, const std::vector<Offer>& offers) {
  std::vector<u32> key{gate};
  key.reserve(1 + 3 * offers.size());
  Offer::Mode mode = Offer::kGiven;
  for (const Offer& offer : offers) {
    key.insert(key.end(), {offer.sort, offer.value, offer.mode});
    mode = std::max(mode, offer.mode);
  }
  const u32 number = events_.intern(key);
  if (number == modes_.size()) modes_.push_back(mode);
  return number + kFirstVisible;
}

std::vector<Offer> Rendezvous::offers_of(Event event) const {
  const Tuples::Tuple key = events_[event - kFirstVisible];
  std::vector<Offer> offers(key.size() / 3);
  for (std::size_t i = 0; i < offers.size(); ++i) {
    offers[i] = {key[3 * i + 1], key[3 * i + 2], static_cast<Offer::Mode>(key[3 * i + 3])};
  }
  return offers;
}

std::optional<Event> Rendezvous::meet(Event left, Event right) {
  if (left == right) return left;
  if (gate_of(left) != gate_of(right)) return std::nullopt;
  std::vector<Offer> offers = offers_of(left);
  const std::vector<Offer> others = offers_of(right);
  if (!std::ranges::equal(offers, others, {}, &Offer::sort, &Offer::sort)) return std::nullopt;
  for (std::size_t i = 0; i < offers.size(); ++i) {
    Offer& offer = offers[i];
    const Offer& other = others[i];
    if (offer.mode == Offer::kOpen && other.mode == Offer::kOpen) {
      offer.value = intersect(offer.value, other.value);
    } else if (offer.mode == Offer::kOpen || other.mode == Offer::kOpen) {
      if (offer.mode == Offer::kOpen) offer = other;
    } else if (offer.value == other.value) {
      offer.mode = std::min(offer.mode, other.mode);
    } else {
      return std::nullopt;
    }
  }
  return event_of(gate_of(left), offers);
}

Event Rendezvous::meeting_key(Event event) {
  if (mode_of(event) == Offer::kGiven) return event;
  std::vector<Offer> offers = offers_of(event);
  for (Offer& offer : offers) {
    offer = is_open(event) ? Offer{offer.sort, 0, Offer::kOpen} : Offer{offer.sort, offer.value};
  }
  return event_of(gate_of(event), offers);
}

Event Rendezvous::taking(Event open, Event values) {
  std::vector<Offer> offers = offers_of(values);
  const std::vector<Offer> own = offers_of(open);
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (own[i].mode == Offer::kOpen) offers[i].mode = Offer::kTaken;
  }
  return event_of(gate_of(open), offers);
}

std::optional<Event> Rendezvous::alone(Event event) {
  if (!is_taken(event)) return event;
  for (const Offer& offer : offers_of(event)) {
    if (offer.mode == Offer::kTaken && !is_listed(offer.sort, offer.value)) return std::nullopt;
  }
  return meeting_key(event);
}

double Rendezvous::count(Event open) {
  double events = 1;
  for (const Offer& offer : offers_of(open)) {
    if (offer.mode != Offer::kOpen) continue;
    events *= static_cast<double>(values_in(offer.value).size());
    if (events > limits::kScriptMembers) {
      refuse(offer.value, fmt::format("no partner gives this a value, and the action has more "
                                      "than {} combinations of values to try",
                                      limits::kScriptMembers));
    }
  }
  return events;
}

std::vector<Event> Rendezvous::generate(Event open) {
  std::vector<Event> events(static_cast<std::size_t>(count(open)));
  const std::vector<Offer> pattern = offers_of(open);
  std::vector<Offer> offers = pattern;
  for (std::size_t number = 0; number < events.size(); ++number) {
    poll();
    for (std::size_t i = pattern.size(), rest = number; i-- > 0;) {
      if (pattern[i].mode != Offer::kOpen) continue;
      const std::vector<u32>& values = values_in(pattern[i].value);
      offers[i] = {pattern[i].sort, values[rest % values.size()]};
      rest /= values.size();
    }
    events[number] = event_of(gate_of(open), offers);
  }
  return events;
}

}  // namespace statewave::process
