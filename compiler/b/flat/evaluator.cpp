#include "compiler/b/flat/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "compiler/b/flat/labels.hpp"
#include "compiler/b/flat/moves.hpp"
#include "compiler/b/guide/recorder.hpp"

namespace statewave::b {
namespace {

class MachineEvaluator final : public Evaluator {
 public:
  explicit MachineEvaluator(std::unique_ptr<CompiledModel> compiled)
      : compiled_(std::move(compiled)),
        model_(*compiled_->model),
        store_(compiled_->store),
        labels_(*compiled_->model) {}

  [[nodiscard]] const std::vector<u32>& chains() const override { return compiled_->flat.chains; }

  std::unique_ptr<Session> open(std::function<void()> poll) override {
    return std::make_unique<Worker>(*this, std::move(poll));
  }

  [[nodiscard]] u32 count_values(u32 slot) const override { return store_.count_values(slot); }
  [[nodiscard]] u64 bytes() const override { return store_.bytes() + labels_.bytes(); }

  [[nodiscard]] bool less(const Valuation& left, const Valuation& right) const override {
    Heap heap;
    for (const Storage& variable : store_.variables()) {
      if (std::equal(left.begin() + variable.first, left.begin() + variable.end(),
                     right.begin() + variable.first)) {
        continue;
      }
      const Value first = store_.value_of(heap, variable, left);
      const Value second = store_.value_of(heap, variable, right);
      if (is_guide(variable)) {
        return model_.guidance.guide->precedes(static_cast<u32>(first), static_cast<u32>(second));
      }
      return compare(variable.symbol->type, first, second) < 0;
    }
    return false;
  }

  [[nodiscard]] Assignments show(const Valuation& state) const override {
    Heap heap;
    Assignments values;
    for (const Storage& variable : store_.variables()) {
      values.emplace_back(variable.symbol->name,
                          text_of(variable, store_.value_of(heap, variable, state)));
    }
    return values;
  }

  [[nodiscard]] std::string show_label(u32 label) const override { return labels_.show(label); }

  [[nodiscard]] u32 count_labels() const override { return labels_.size(); }
  [[nodiscard]] std::vector<std::string> fired() const override { return labels_.operations(true); }
  [[nodiscard]] std::vector<std::string> never_fired() const override {
    return labels_.operations(false);
  }

  // The bookmark has a number for each slot, and then one for the guide.
  [[nodiscard]] Numbers save(Bookmark& bookmark) const override {
    bookmark.resize(store_.size() + 1);
    Numbers numbers;
    store_.save(numbers, bookmark);
    const auto calls = model_.guidance.guide ? model_.guidance.guide->calls() : std::span<u64>();
    put_list(numbers, calls.subspan(std::exchange(bookmark.back(), calls.size())));
    for (std::size_t i = 0; i < model_.operations.size(); ++i) {
      numbers.push_back(u64{labels_.has_run(i)});
    }
    const std::optional<Place>& ignored = compiled_->ignored;
    for (u64 i = 0; ignored && i < model_.tree.sources().size(); ++i) {
      if (&model_.tree.sources()[i] == ignored->source) append(numbers, Numbers{i, ignored->begin});
    }
    return numbers;
  }

  void restore(NumberReader& reader, Bookmark& bookmark) override {
    bookmark.resize(store_.size() + 1);
    store_.restore(reader, bookmark);
    const std::span<const u64> calls = reader.list();
    if (model_.guidance.guide) model_.guidance.guide->replay(calls, bookmark.back());
    bookmark.back() += calls.size();
    for (std::size_t i = 0; i < model_.operations.size(); ++i) {
      if (reader.next() != 0) labels_.note_earlier_run(i);
    }
    if (reader.rest().empty()) return;
    const Source& source = model_.tree.sources()[reader.below(model_.tree.sources().size())];
    note_ignored({&source, reader.below(source.text().size())});
  }

  void add_warnings(ReadContext& context) const override {
    if (const std::optional<Place>& place = compiled_->ignored) {
      context.warn(*place->source, place->begin,
                   "this is undefined in some states, where its guard was taken to be false");
    }
  }

 private:
  class Worker final : public Session {
   public:
    Worker(MachineEvaluator& owner, std::function<void()> poll)
        : owner_(owner), compiled_(*owner.compiled_), frame_(owner.store_, std::move(poll)) {
      frame_.fit(compiled_.cell_count);
    }

    void evaluate(u32 number, const Valuation& state, Answer& answer) override {
      const Program::Table& table = compiled_.flat.tables[number];
      frame_.explains = false;
      answer.passes = run(table, state, [&](Value fields) {
        moves_.add(frame_, owner_.labels_.number(table.action->operation, fields), answer);
      });
      for (const Frame::Fault& fault : frame_.faults) {
        answer.faults.push_back(compiled_.checks.of_failure.at(fault.failure));
        if (fault.failure == static_cast<u32>(Failure::kGaveUp)) answer.moves.clear();
      }
      if (!answer.moves.empty()) moves_.finish(frame_, answer);
      answer.blocks = !table.is_claim && !answer.faults.empty();
      answer.reads = frame_.reads;
      if (frame_.ignored) owner_.note_ignored(frame_.ignored->node->place);
      frame_.ignored.reset();
    }

    std::string label_between(const Valuation& source, const Valuation& target,
                              const LabelTest& accept) override {
      std::optional<std::string> least;
      for (const Program::Table& table : compiled_.whole.tables) {
        if (table.is_claim) continue;
        run(table, source, [&](Value fields) {
          if (!leads_to(target)) return;
          std::string label = owner_.labels_.show(table.action->operation, fields);
          if ((!accept || accept(label)) && (!least || label < *least)) least = std::move(label);
        });
        if (least) return *least;
      }
      throw std::logic_error("the tables have a transition that no operation has");
    }

    std::string describe_failure(u32 check, const Valuation& state) override {
      frame_.explains = true;
      bool moves = false;
      for (const Program::Table& table : compiled_.whole.tables) {
        run(table, state, [&](Value) { moves = true; });
        for (const Frame::Fault& fault : frame_.faults) {
          if (compiled_.checks.of_failure.at(fault.failure) != check) continue;
          if (table.is_claim) return fault.detail;
          return fmt::format("in {}, {}", owner_.model_.operations[table.action->operation].name,
                             fault.detail);
        }
      }
      if (check != Checks::kDeadlock || moves) {
        throw std::logic_error("the tables have a violation that the machine does not");
      }
      return owner_.model_.guidance.variable != nullptr
                 ? "the machine enables no event that the guide offers"
                 : "no operation is enabled";
    }

   private:
    // Whether the state passes on to the next table.
    bool run(const Program::Table& table, const Valuation& state, Borrowed<void(Value)> see) try {
      frame_.enter(&state);
      for (const auto [cell, value] : table.given) frame_.cells[cell] = value;
      if (table.test != nullptr) return (*table.test)(frame_) && !table.is_last;
      table.action->run(frame_, see);
      return false;
    } catch (const GiveUp& obstacle) {
      frame_.fail(Failure::kGaveUp, [&] { return obstacle.reason; });
      return false;
    }

    bool leads_to(const Valuation& target) {
      std::vector<Write> net;
      frame_.net_writes(0, net);
      auto write = net.begin();
      for (u32 slot = 0; slot < target.size(); ++slot) {
        const bool agrees = write != net.end() && write->cell == slot
                                ? equal(frame_.store.type_of(slot), write++->value,
                                        frame_.store.decode(slot, target[slot]))
                                : (*frame_.state)[slot] == target[slot];
        if (!agrees) return false;
      }
      return true;
    }

    MachineEvaluator& owner_;
    const CompiledModel& compiled_;
    Frame frame_;
    Moves moves_;
  };

  [[nodiscard]] bool is_guide(const Storage& variable) const {
    return variable.symbol == model_.guidance.variable;
  }

  [[nodiscard]] std::string text_of(const Storage& variable, Value value) const {
    return is_guide(variable) ? model_.guidance.guide->show_state(static_cast<u32>(value))
                              : b::show(variable.symbol->type, value);
  }

  void note_ignored(const Place& place) {
    const std::scoped_lock lock(mutex_);
    std::optional<Place>& first = compiled_->ignored;
    if (!first || place.begin < first->begin) first = place;
  }

  std::unique_ptr<CompiledModel> compiled_;
  const Model& model_;
  const Store& store_;
  Labels labels_;
  std::mutex mutex_;
};

}  // namespace

std::shared_ptr<Evaluator> make_evaluator(std::unique_ptr<CompiledModel> compiled) {
  return std::make_shared<MachineEvaluator>(std::move(compiled));
}

}  // namespace statewave::b
