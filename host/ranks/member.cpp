#include "host/ranks/member.hpp"

#include <exception>

#include "host/system/resources.hpp"

namespace statewave {
namespace {

Query take_query(NumberReader& reader) {
  auto query = take_plain<Query>(reader);
  query.target = reader.rest().data();
  return query;
}

}  // namespace

LocalEngine& Member::engine() {
  if (!engine_) throw std::bad_alloc();
  return *engine_;
}

int Member::serve() {
  Numbers reply;
  for (Numbers message;; message.clear()) {
    transport_.receive(0, message);
    NumberReader reader(message);
    const auto request = take_plain<Request>(reader);
    if (request.kind == Request::kExit) return static_cast<int>(request.number);
    answer(message, reply);
    transport_.post(0, reply);
    transport_.finish();
  }
}

void Member::answer(std::span<const u64> message, Numbers& reply) {
  Reply::Outcome outcome = Reply::kDone;
  const auto fail = [&](Reply::Outcome how, std::string_view text) {
    outcome = how;
    results_.clear();
    put_bytes(results_, text);
  };
  try {
    NumberReader reader(message);
    results_.clear();
    carry_out(take_plain<Request>(reader), reader, results_);
  } catch (const SpillError& error) {
    fail(Reply::kNoDisk, error.what());
  } catch (const std::bad_alloc&) {
    fail(Reply::kNoMemory, "");
  } catch (const std::exception& error) {
    fail(Reply::kFailed, error.what());
  }
  reply.clear();
  put_plain(reply, Reply{outcome, interrupt_ != nullptr && *interrupt_, used_.states, used_.nodes});
  reply.insert(reply.end(), results_.begin(), results_.end());
}

void Member::carry_out(const Request& request, NumberReader& reader, Numbers& results) {
  switch (request.kind) {
    case Request::kOpen: {
      tables_ = {take_plain<TableHeader>(reader)};
      const auto image = std::as_bytes(std::span(reader.bytes()));
      tables_.image.assign(image.begin(), image.end());
      engine_.emplace(tables_, options_(), transport_.rank());
      used_ = {};
      sent_bytes_ = 0;
      break;
    }
    case Request::kBeginLoad:
      arriving_ =
          std::make_unique<FoldedStates>(engine().begin_load(static_cast<u32>(request.number)));
      break;
    case Request::kAdd:
      if (arriving_) arriving_->add(reader.rest());
      break;
    case Request::kFinishLoad:
      if (!arriving_) throw std::bad_alloc();
      engine().set_owner_bits(take_plain<OwnerBits>(reader));
      engine().finish_load(std::move(*std::exchange(arriving_, nullptr)),
                           static_cast<u32>(request.number),
                           [&] { tables_.header = take_plain<TableHeader>(reader); });
      used_ = engine().explorer().used();
      break;
    case Request::kExpand:
    case Request::kExpandPicked:
      put_plain(results, run_wave(request, reader));
      break;
    case Request::kGrow:
      // Ranks fill at nearly the same rate. Each would wait for the others if they grew in turn.
      if (!(full_ != 0 ? engine().grow(full_) : engine().grow_early())) throw std::bad_alloc();
      break;
    case Request::kLeast:
      results = engine().explorer().least(request.range, take_query(reader)).value_or(State());
      break;
    case Request::kPick:
      follow_trees(reader);
      put_plain(results,
                Wave{.picked = engine().explorer().pick(request.range, take_query(reader))});
      break;
    case Request::kRead:
      engine().explorer().read(request.range, results);
      break;
    case Request::kReadPicked:
      engine().explorer().read_picked(request.range, results);
      break;
    case Request::kFired:
      for (const bool fired : engine().fired_labels()) results.push_back(u64{fired});
      break;
    case Request::kResources: {
      const Resources own = engine().resources();
      put_plain(results,
                Holdings{u64{own.on_gpu}, own.memory_budget, own.store_bytes, own.set_bytes,
                         own.disk_bytes, peak_resident_bytes(), sent_bytes_});
      break;
    }
    case Request::kClose:
    case Request::kExit:
      engine_.reset();
      arriving_.reset();
      tables_ = {};
      inbox_ = Numbers();
      break;
  }
}

void Member::follow_trees(NumberReader& reader) {
  TreeImage& trees = tables_.trees;
  if (const u64 epoch = reader.next(); std::exchange(trees.epoch, epoch) != epoch) {
    trees.patched.clear();
  }
  trees.cells.resize(reader.next());
  const std::span<const u64> cells = reader.list();
  trees.cells.insert(trees.cells.end(), cells.begin(), cells.end());
  for (NumberReader patches(reader.list()); !patches.rest().empty();) {
    const u32 cell = trees.patched.emplace_back(patches.below(trees.cells.size()));
    trees.cells[cell] = patches.next();
  }
  // Rank 0 has the evaluator's own trees to count as well, and does so itself.
  if (!cells.empty() && transport_.rank().number != 0 &&
      !engine().set_aside(2 * trees.cells.size() * sizeof(u64))) {
    throw std::bad_alloc();
  }
}

// If any rank is full, all run the wave again, so nothing that is dropped here is lost.
Wave Member::run_wave(const Request& request, NumberReader& reader) {
  const Rank rank = transport_.rank();
  Wave wave;
  std::exception_ptr error;
  outgoing_.assign(rank.count, {});
  try {
    follow_trees(reader);
    if (request.number != 0) engine().begin_level(request.number);
    Backend& backend = engine().explorer();
    wave = request.kind == Request::kExpand ? backend.expand(request.range)
                                            : backend.expand_picked(request.range);
    for (u32 other = 0; other < rank.count && wave.full == 0; ++other) {
      outgoing_[other] = backend.outgoing(other);
    }
  } catch (...) {
    error = std::current_exception();
  }
  exchange();
  if (error) std::rethrow_exception(error);
  if (wave.full == 0 && !inbox_.empty()) wave.full = engine().explorer().admit(inbox_);
  used_ = engine().explorer().used();
  full_ = wave.full;
  return wave;
}

void Member::exchange() {
  const Rank rank = transport_.rank();
  inbox_.clear();
  for (u32 step = 1; step < rank.count; ++step) {
    const u32 other = (rank.number + step) % rank.count;
    transport_.post(other, outgoing_[other]);
    sent_bytes_ += outgoing_[other].size_bytes();
  }
  for (u32 step = 1; step < rank.count; ++step) {
    transport_.receive((rank.number + rank.count - step) % rank.count, inbox_);
  }
  transport_.finish();
}

}  // namespace statewave
