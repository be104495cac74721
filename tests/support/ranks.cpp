#include "tests/support/ranks.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "host/ranks/member.hpp"
#include "host/ranks/team_engine.hpp"

namespace statewave::testing {
namespace {

struct Mailbox {
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<Numbers> messages;
};

class ThreadTransport final : public Transport {
 public:
  ThreadTransport(Rank rank, std::span<Mailbox> boxes) : rank_(rank), boxes_(boxes) {}

  [[nodiscard]] Rank rank() const override { return rank_; }
  [[nodiscard]] Neighbours neighbours() const override {
    return {rank_.number, rank_.count, rank_.count};
  }

  void post(u32 to, std::span<const u64> message) override {
    Mailbox& box = boxes_[to * rank_.count + rank_.number];
    const std::scoped_lock lock(box.mutex);
    box.messages.emplace_back(message.begin(), message.end());
    box.arrived.notify_one();
  }

  void finish() override {}

  void receive(u32 from, Numbers& numbers) override {
    Mailbox& box = boxes_[rank_.number * rank_.count + from];
    std::unique_lock lock(box.mutex);
    box.arrived.wait(lock, [&] { return !box.messages.empty(); });
    numbers.insert(numbers.end(), box.messages.front().begin(), box.messages.front().end());
    box.messages.pop_front();
  }

 private:
  Rank rank_;
  std::span<Mailbox> boxes_;
};

}  // namespace

void run_ranks(u32 count, const std::function<void(Transport&)>& work) {
  std::vector<Mailbox> boxes(std::size_t{count} * count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (u32 number = 0; number < count; ++number) {
    threads.emplace_back([&, number] {
      ThreadTransport transport({number, count}, boxes);
      work(transport);
    });
  }
}

SearchResult search_on_ranks(const Model& model, const std::vector<SearchOptions>& ranks) {
  SearchResult result;
  std::exception_ptr error;
  run_ranks(static_cast<u32>(ranks.size()), [&](Transport& transport) {
    SearchOptions options = ranks[transport.rank().number];
    if (transport.rank().number != 0) {
      Member(transport, [&] { return options.engine; }, options.interrupt).serve();
      return;
    }
    options.make_engine = std::bind_front(make_team_engine, std::ref(transport));
    try {
      result = search(model, options);
    } catch (...) {
      error = std::current_exception();
    }
    dismiss_ranks(transport, 0);
  });
  if (error) std::rethrow_exception(error);
  return result;
}

}  // namespace statewave::testing
