#include "host/ranks/team_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/ranks/locality.hpp"
#include "host/ranks/member.hpp"
#include "host/ranks/partition.hpp"

namespace statewave {
namespace {

class TeamEngine final : public Engine, Explorer {
 public:
  TeamEngine(Transport& transport, const PackedTables& tables, const EngineOptions& options)
      : transport_(transport),
        ranks_(transport.rank().count),
        tables_(tables),
        member_(transport, [options] { return options; }),
        log_(ranks_),
        picked_(ranks_),
        requests_(ranks_),
        replies_(ranks_),
        results_(ranks_),
        next_review_(options.localise_from_states),
        last_review_(32 * options.localise_from_states),
        run_length_(options.owner_bits + 2 * bits_for(ranks_)) {
    Numbers body;
    put_plain(body, tables.header);
    put_bytes(body, {reinterpret_cast<const char*>(tables.image.data()), tables.image.size()});
    ask({Request::kOpen}, body);
  }

  ~TeamEngine() override {
    try {
      ask({Request::kClose});
    } catch (...) {
      std::terminate();  // The other ranks can no longer be reached.
    }
  }

  void load(const Layout& layout, std::span<const Range> levels, const StateFeed& feed,
            const std::function<void()>& change) override {
    state_bits_ = layout.bits;
    owner_bits_ = {};
    deal(layout.words, levels, feed, change);
  }

  [[nodiscard]] bool set_aside(u64 bytes) override {
    return member_.engine().set_aside(bytes + 2 * tables_.trees.cells.size() * sizeof(u64));
  }

  [[nodiscard]] bool grow(u64 /*full*/) override {
    ask({Request::kGrow});
    return true;
  }

  void begin_level(u64 width) override {
    log_.cut(log_.size());
    new_width_ = width / ranks_ + 1;
    review_owner_bits({log_.size() - width, log_.size()});
  }

  [[nodiscard]] Explorer& explorer() override {
    if (is_lost_) throw std::bad_alloc();
    return *this;
  }

  [[nodiscard]] bool is_interrupted() const override { return is_interrupted_; }
  [[nodiscard]] u64 host_budget() const override { return member_.engine().host_budget(); }
  [[nodiscard]] u64 device_bytes() const override { return member_.engine().device_bytes(); }

  [[nodiscard]] std::vector<bool> fired_labels() override {
    ask({Request::kFired});
    std::vector<bool> fired(tables_.header.labels);
    for (const std::span<const u64> flags : results_) {
      std::transform(flags.begin(), flags.end(), fired.begin(), fired.begin(), std::logical_or());
    }
    return fired;
  }

  [[nodiscard]] Resources resources() override {
    ask({Request::kResources});
    const Resources own = member_.engine().resources();
    Resources sum{own.on_gpu, fmt::format("{} ranks, the first with {}", ranks_, own.processor),
                  own.backend_reason};
    for (u32 rank = 0; rank < ranks_; ++rank) {
      const auto held = result_of<Holdings>(rank);
      sum.memory_budget += held.memory_budget;
      sum.store_bytes += held.store_bytes;
      sum.set_bytes += held.set_bytes;
      sum.disk_bytes += held.disk_bytes;
      sum.ranks.push_back({log_.sizes()[rank], held.peak_bytes, held.sent_bytes, held.on_gpu != 0});
    }
    return sum;
  }

 private:
  [[nodiscard]] Capacity used() const override { return {log_.size(), nodes_}; }

  Wave expand(Range range) override {
    begun_ = range.begin;
    ask({Request::kExpand, std::exchange(new_width_, 0), range}, tree_changes(), &log_);
    return keep_picked(sum_waves());
  }

  Wave expand_picked(Range part) override {
    ask({Request::kExpandPicked, 0, part}, tree_changes(), &picked_);
    return sum_waves();
  }

  u64 pick(Range range, const Query& query) override {
    begun_ = range.begin;
    ask({Request::kPick, 0, range}, with_query(tree_changes(), query), &log_);
    return keep_picked(sum_waves()).picked;
  }

  std::optional<State> least(Range range, const Query& query) override {
    ask({Request::kLeast, 0, range}, with_query({}, query), &log_);
    std::optional<State> best;
    for (const std::span<const u64> words : results_) {
      State state(words.begin(), words.end());
      if (!state.empty() && (!best || state < *best)) best = std::move(state);
    }
    return best;
  }

  void read(Range range, std::vector<u64>& words) override {
    ask({Request::kRead, 0, range}, {}, &log_);
    words.clear();
    Partition::Places begins = log_.split(range.begin);
    for (auto cut = std::ranges::upper_bound(log_.cuts(), range.begin); range.size() != 0;) {
      range.begin = cut == log_.cuts().end() ? range.end : std::min(*cut++, range.end);
      Partition::Places ends = log_.split(range.begin);
      for (u32 rank = 0; rank < ranks_; ++rank) {
        NumberReader reader(results_[rank]);
        const auto part = reader.take((ends[rank] - begins[rank]) * tables_.header.words);
        words.insert(words.end(), part.begin(), part.end());
        results_[rank] = reader.rest();
      }
      begins = std::move(ends);
    }
  }

  void read_picked(Range part, std::vector<u64>& words) override {
    ask({Request::kReadPicked, 0, part}, {}, &picked_);
    words.clear();
    for (const std::span<const u64> own : results_)
      words.insert(words.end(), own.begin(), own.end());
  }

  // Going by few bits is a guess from the states so far. If the ranks come to wait for each other
  // too much, they go by twice as many, and in the end by all.
  void review_owner_bits(Range level) {
    const bool was_local = owner_bits_.mask != 0;
    if (was_local) {
      const Partition::Places begins = log_.split(level.begin);
      u64 widest = 0;
      for (u32 rank = 0; rank < ranks_; ++rank) {
        widest = std::max(widest, log_.sizes()[rank] - begins[rank]);
      }
      idle_ += widest * ranks_ - level.size();
      if (idle_ < level.end / 5) return;
      run_length_ *= 2;
    } else if (level.end < next_review_ || level.end > last_review_ ||
               level.size() < next_review_ / 64) {
      return;
    }
    next_review_ = 2 * level.end;
    const u32 words = tables_.header.words;
    owner_bits_ = choose_owner_bits(sample(level), words, ranks_, run_length_);
    if (!was_local && owner_bits_.mask == 0) return;
    const auto feed = [&](const StateSink& sink) {
      read_states(*this, words, {0, level.end}, sink);
    };
    deal(words, {}, feed, [] {});
  }

  Numbers sample(Range level) {
    constexpr u64 kSpots = 1024;
    constexpr u64 kStatesAtASpot = 8;
    const u64 step = std::max(level.size() / kSpots, kStatesAtASpot);
    Numbers states;
    for (Numbers words; level.begin < level.end; level.begin += step) {
      read({level.begin, std::min(level.end, level.begin + kStatesAtASpot)}, words);
      states.insert(states.end(), words.begin(), words.end());
    }
    return states;
  }

  // Loads the ranks anew. The states that have been expanded must stay in front.
  void deal(u32 words, std::span<const Range> levels, const StateFeed& feed,
            const std::function<void()>& change) {
    log_.cut(std::min(begun_, log_.size()));
    std::vector<u64> cuts = log_.cuts();
    for (const Range level : levels) cuts.push_back(level.end);
    ask({Request::kBeginLoad, words});
    Partition next = send_out(words, cuts, feed);

    is_lost_ = true;
    change();
    Numbers body;
    put_plain(body, owner_bits_);
    put_plain(body, tables_.header);
    ask({Request::kFinishLoad, state_bits_}, body);
    log_ = std::move(next);
    idle_ = 0;
    is_lost_ = false;
  }

  // Sends each state of the feed to its rank, and returns where they went.
  Partition send_out(u32 words, std::span<const u64> cuts, const StateFeed& feed) {
    constexpr u64 kBatchWords = u64{1} << 17;
    const Rank dealer{0, ranks_, owner_bits_};
    Partition dealt(ranks_);
    std::vector<Numbers> batches(ranks_);
    u64 count = 0;
    u64 waiting = 0;
    const auto send = [&] {
      for (u32 rank = 0; rank < ranks_; ++rank) {
        write_request(rank, {Request::kAdd}, batches[rank]);
        batches[rank].clear();
      }
      waiting = 0;
      run_requests();
    };
    feed([&](std::span<const u64> states) {
      for (u64 first = 0; first < states.size(); first += words, ++count) {
        for (; !cuts.empty() && cuts.front() == count; cuts = cuts.subspan(1)) dealt.cut(count);
        const std::span<const u64> state = states.subspan(first, words);
        const u32 owner = dealer.owner_of(words, [&](u32 word) { return state[word]; });
        batches[owner].insert(batches[owner].end(), state.begin(), state.end());
        ++dealt.sizes()[owner];
      }
      if (waiting += states.size(); waiting >= kBatchWords) send();
    });
    send();
    if (!cuts.empty()) dealt.cut(count);
    return dealt;
  }

  Numbers tree_changes() {
    const TreeImage& trees = tables_.trees;
    const auto [first_new, patches] = follower_.follow(trees);
    Numbers numbers{trees.epoch, first_new};
    put_list(numbers, std::span(trees.cells).subspan(first_new));
    put_list(numbers, patches);
    return numbers;
  }

  [[nodiscard]] Numbers with_query(Numbers numbers, const Query& query) const {
    put_plain(numbers, query);
    if (query.kind == Query::kPrecedes) {
      numbers.insert(numbers.end(), query.target, query.target + tables_.header.words);
    }
    return numbers;
  }

  template <class Plain>
  [[nodiscard]] Plain result_of(u32 rank) const {
    NumberReader reader(results_[rank]);
    return take_plain<Plain>(reader);
  }

  [[nodiscard]] Wave sum_waves() const {
    Wave sum;
    for (u32 rank = 0; rank < ranks_; ++rank) {
      const auto wave = result_of<Wave>(rank);
      sum = {sum.transitions + wave.transitions, sum.failed_checks | wave.failed_checks,
             sum.full | wave.full, sum.picked + wave.picked};
    }
    return sum;
  }

  Wave keep_picked(Wave sum) {
    for (u32 rank = 0; rank < ranks_; ++rank) picked_.sizes()[rank] = result_of<Wave>(rank).picked;
    return sum;
  }

  // Each rank gets its own part of the request's range, if that is a range of `whole`.
  void ask(Request request, std::span<const u64> body = {}, const Partition* whole = nullptr) {
    const Partition::Places none(ranks_);
    const Partition::Places begins = whole != nullptr ? whole->split(request.range.begin) : none;
    const Partition::Places ends = whole != nullptr ? whole->split(request.range.end) : none;
    for (u32 rank = 0; rank < ranks_; ++rank) {
      request.range = {begins[rank], ends[rank]};
      write_request(rank, request, body);
    }
    run_requests();
  }

  void write_request(u32 rank, const Request& request, std::span<const u64> body) {
    requests_[rank].clear();
    put_plain(requests_[rank], request);
    requests_[rank].insert(requests_[rank].end(), body.begin(), body.end());
  }

  void run_requests() {
    for (u32 rank = 1; rank < ranks_; ++rank) transport_.post(rank, requests_[rank]);
    transport_.finish();
    member_.answer(requests_[0], replies_[0]);
    for (u32 rank = 1; rank < ranks_; ++rank) {
      replies_[rank].clear();
      transport_.receive(rank, replies_[rank]);
    }
    nodes_ = 0;
    std::pair<Reply::Outcome, u32> worst{Reply::kDone, 0};
    for (u32 rank = 0; rank < ranks_; ++rank) {
      NumberReader reader(replies_[rank]);
      const auto reply = take_plain<Reply>(reader);
      results_[rank] = reader.rest();
      log_.sizes()[rank] = reply.states;
      nodes_ += reply.nodes;
      if (reply.is_interrupted) is_interrupted_ = true;
      if (reply.outcome > worst.first) worst = {reply.outcome, rank};
    }
    if (worst.first == Reply::kDone) return;
    if (worst.first == Reply::kNoMemory) throw std::bad_alloc();
    const std::string message =
        fmt::format("on rank {}, {}", worst.second, NumberReader(results_[worst.second]).bytes());
    if (worst.first == Reply::kNoDisk) throw SpillError(message);
    throw DeviceError(message);
  }

  Transport& transport_;
  u32 ranks_;
  const PackedTables& tables_;
  mutable Member member_;
  Partition log_;
  Partition picked_;
  TreeFollower follower_;
  std::vector<Numbers> requests_, replies_;
  std::vector<std::span<const u64>> results_;  // What follows the head of each reply.
  u32 state_bits_ = 0;
  OwnerBits owner_bits_;
  u64 next_review_;  // Numbers of states.
  u64 last_review_;
  u32 run_length_;
  u64 idle_ = 0;  // The states that ranks could have expanded while they waited, with these bits.
  u64 nodes_ = 0;
  u64 begun_ = 0;      // Where the last range began that was expanded or searched.
  u64 new_width_ = 0;  // Of a level that the ranks have not been told of.
  bool is_lost_ = true;
  std::atomic<bool> is_interrupted_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_team_engine(Transport& transport, const PackedTables& tables,
                                         const EngineOptions& options) {
  return std::make_unique<TeamEngine>(transport, tables, options);
}

void dismiss_ranks(Transport& transport, int status) {
  Numbers message;
  put_plain(message, Request{Request::kExit, static_cast<u64>(status)});
  for (u32 rank = 1; rank < transport.rank().count; ++rank) transport.post(rank, message);
  transport.finish();
}

}  // namespace statewave
