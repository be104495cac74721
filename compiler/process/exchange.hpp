// Tells the leaves of an assembly which values their open offers may get.
//
// An open offer is tried with every value that any listed state gives on its gate, whether or not
// the two can ever meet. So a sort is never listed for the sake of an offer that has a partner.
#pragma once

#include <unordered_set>

#include "compiler/process/rendezvous.hpp"

namespace statewave::process {

class Exchange {
 public:
  explicit Exchange(Terms& terms) : terms_(terms), language_(*terms.rendezvous()) {}

  // Makes the values of an event known.
  void publish(Event event);

  // The steps of a state, where each open one has become a step for each known event that fits it,
  // and a loop that stands for the others. The first call for a state must say so.
  Steps instantiate(Term state, bool is_first);

  // Whether values have become known that earlier calls of `instantiate` lacked.
  [[nodiscard]] bool has_news() const { return !news_.empty(); }

  // The states that the oldest of those lead to.
  std::vector<Term> take_news();
  void drop_news() { news_.clear(); }

  // As in Rendezvous, with the work that the news will cause.
  [[nodiscard]] u64 work() const { return work_ + language_.work(); }

 private:
  // The events on one gate with the same sorts.
  struct Family {
    std::vector<Event> known;
    std::vector<std::vector<bool>> shapes;  // Which offers are open.
  };

  // Those that fit one open event.
  struct Bucket {
    std::vector<Event> known;
    std::vector<Term> waiting;
  };

  struct News {
    const Bucket* bucket;
    std::size_t waiting;
    Event event;
  };

  Family& family_of(Event event);
  Bucket& bucket_of(Event event, const std::vector<bool>& shape);
  Bucket& bucket_of(Event open);

  Terms& terms_;
  Rendezvous& language_;
  std::unordered_set<Event> known_;
  std::unordered_map<Event, Family> families_;
  std::unordered_map<Event, Bucket> buckets_;
  std::deque<News> news_;
  u64 work_ = 0;
};

}  // namespace statewave::process
