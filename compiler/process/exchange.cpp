#include "compiler/process/exchange.hpp"

#include <algorithm>

namespace statewave::process {

Exchange::Family& Exchange::family_of(Event event) {
  std::vector<Offer> offers = language_.offers_of(event);
  for (Offer& offer : offers) offer = {offer.sort, 0, Offer::kOpen};
  return families_[language_.event_of(language_.root_of(language_.gate_of(event)), offers)];
}

Exchange::Bucket& Exchange::bucket_of(Event event, const std::vector<bool>& shape) {
  std::vector<Offer> offers = language_.offers_of(event);
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (shape[i]) offers[i] = {offers[i].sort, 0, Offer::kOpen};
  }
  return buckets_[language_.event_of(language_.root_of(language_.gate_of(event)), offers)];
}

Exchange::Bucket& Exchange::bucket_of(Event open) {
  std::vector<bool> shape;
  for (const Offer& offer : language_.offers_of(open)) shape.push_back(offer.mode == Offer::kOpen);
  Family& family = family_of(open);
  if (std::ranges::count(family.shapes, shape) == 0) {
    family.shapes.push_back(shape);
    for (const Event event : family.known) bucket_of(event, shape).known.push_back(event);
  }
  return bucket_of(open, shape);
}

void Exchange::publish(Event event) {
  if (event < kFirstVisible || known_.contains(event)) return;
  const Event root =
      language_.event_of(language_.root_of(language_.gate_of(event)), language_.offers_of(event));
  const bool is_new = known_.insert(root).second;
  known_.insert(event);
  if (!is_new) return;
  Family& family = family_of(root);
  family.known.push_back(root);
  for (const std::vector<bool>& shape : family.shapes) {
    Bucket& bucket = bucket_of(root, shape);
    bucket.known.push_back(root);
    if (!bucket.waiting.empty()) news_.push_back({&bucket, bucket.waiting.size(), root});
    work_ += bucket.waiting.size();
  }
}

Steps Exchange::instantiate(Term state, bool is_first) {
  const Steps& steps = terms_.steps(state);
  Steps found;
  for (const Step& step : steps) {
    if (step.hole == 0 && language_.is_open(step.event)) continue;
    if (step.hole == 0) publish(step.event);
    found.push_back(step);
  }
  for (const Step& step : steps) {
    if (step.hole != 0 || !language_.is_open(step.event)) continue;
    Bucket& bucket = bucket_of(step.event);
    if (is_first) bucket.waiting.push_back(step.target);
    found.push_back({step.event, state});
    for (const Event event : bucket.known) {
      const std::optional<Term> target = terms_.fill(step.target, event);
      if (target) found.push_back({language_.taking(step.event, event), *target});
    }
  }
  return found;
}

std::vector<Term> Exchange::take_news() {
  const News news = news_.front();
  news_.pop_front();
  std::vector<Term> targets;
  for (const Term waiting : std::span(news.bucket->waiting).first(news.waiting)) {
    if (const std::optional<Term> target = terms_.fill(waiting, news.event))
      targets.push_back(*target);
  }
  return targets;
}

}  // namespace statewave::process
