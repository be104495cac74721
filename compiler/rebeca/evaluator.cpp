#include "compiler/rebeca/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include "compiler/rebeca/show.hpp"
#include "compiler/rebeca/vacuity.hpp"

namespace statewave::rebeca {
namespace {

class ActorEvaluator final : public Evaluator {
 public:
  ActorEvaluator(std::shared_ptr<CompiledModel> model, Store& store)
      : model_(std::move(model)),
        program_(model_->program),
        store_(store),
        vacuity_(program_, model_->properties, store_.lists.emplace_back()),
        movers_(Scheduler::count_rules(program_)),
        first_assertion_(static_cast<u32>(model_->checks.size()) + 1) {
    u32 check = first_assertion_;
    for (const Properties::Assertion& assertion : model_->properties.assertions) {
      for (const Query& query : assertion.conjuncts) conjuncts_.push_back({&query, check});
      ++check;
    }
    chains_.resize(movers_ + conjuncts_.size() + model_->properties.definitions.size() + 1);
    std::iota(chains_.begin(), chains_.end(), 0);
  }

  [[nodiscard]] const std::vector<u32>& chains() const override { return chains_; }

  std::unique_ptr<Session> open(std::function<void()> poll) override {
    return std::make_unique<Worker>(*this, poll);
  }

  [[nodiscard]] std::string show_label(u32 label) const override {
    return rebeca::show_label(store_, label);
  }

  [[nodiscard]] std::optional<u64> start_time() const override {
    return program_.semantics == Semantics::kCore ? std::nullopt
                                                  : std::optional(model_->start_time);
  }

  [[nodiscard]] u32 count_values(u32 slot) const override { return store_.count_values(slot); }

  [[nodiscard]] u64 bytes() const override {
    u64 sum = 0;
    for (const Lists& lists : store_.lists) sum += sizeof(Lists) + lists.bytes();
    return sum;
  }

  [[nodiscard]] bool less(const Valuation& left, const Valuation& right) const override {
    return precedes(store_, left, right);
  }

  [[nodiscard]] Assignments show(const Valuation& state) const override {
    return show_state(store_, state);
  }

  [[nodiscard]] u32 count_labels() const override { return store_.labels.size(); }

  [[nodiscard]] std::vector<std::string> fired() const override {
    std::set<std::string> names;
    for (u32 label = 0; label < count_labels(); ++label) {
      const std::span<const Cell> cells = store_.labels[label];
      const auto rebec = static_cast<u32>(cells[1]);
      names.insert(
          cells[0] == Store::kWaits
              ? Store::kTimeEvent
              : action(rebec, store_.message(rebec, static_cast<u32>(cells[2])).signature));
    }
    return {names.begin(), names.end()};
  }

  [[nodiscard]] std::vector<std::string> never_fired() const override {
    std::set<std::string> names;
    if (program_.semantics == Semantics::kFineGrained) names.insert(Store::kTimeEvent);
    for (u32 rebec = 0; rebec < program_.rebecs.size(); ++rebec) {
      for (const auto& [signature, method] : program_.class_of(rebec).methods) {
        if (program_.methods[method].role == Role::kServer) names.insert(action(rebec, signature));
      }
    }
    for (const std::string& name : fired()) names.erase(name);
    return {names.begin(), names.end()};
  }

  // The bookmark has a number for each of the store's lists.
  [[nodiscard]] Numbers save(Bookmark& bookmark) const override {
    constexpr std::size_t kMostNumbers = 1 << 22;
    bookmark.resize(store_.lists.size());
    Numbers numbers;
    vacuity_.save(numbers);
    for (const Store::Home& home : store_.homes) numbers.push_back(home.longest);
    for (std::size_t i = 0; i < bookmark.size(); ++i) {
      while (bookmark[i] < store_.lists[i].size() &&
             numbers.size() < kMostNumbers + bookmark.size() + chains_.size()) {
        numbers.push_back(i);
        put_list(numbers, store_.lists[i][static_cast<u32>(bookmark[i]++)]);
      }
    }
    return numbers;
  }

  void restore(NumberReader& reader, Bookmark& bookmark) override {
    bookmark.resize(store_.lists.size());
    vacuity_.restore(reader);
    for (u32 rebec = 0; rebec < store_.homes.size(); ++rebec)
      store_.note_length(rebec, reader.below(program_.class_of(rebec).bound + 1));
    while (!reader.rest().empty()) {
      const u32 i = reader.below(bookmark.size());
      const std::span<const u64> cells = reader.list();
      if (store_.lists[i].intern(std::vector<Cell>(cells.begin(), cells.end())) != bookmark[i]++)
        throw Misread("a value has another number");
    }
  }

  std::vector<u32> finish() override {
    is_finished_ = true;
    std::vector<u32> vacuous;
    for (u32 i = 0; i < model_->properties.assertions.size(); ++i) {
      if (vacuity_.is_vacuous(model_->properties.assertions[i]))
        vacuous.push_back(first_assertion_ + i);
    }
    return vacuous;
  }

  void add_warnings(ReadContext& context) const override {
    if (is_finished_) vacuity_.warn(context);
  }

 private:
  struct Conjunct {
    const Query* query;
    u32 check;
  };

  class Worker final : public Session {
   public:
    Worker(ActorEvaluator& owner, const std::function<void()>& poll)
        : owner_(owner),
          checks_(owner.model_->checks),
          scheduler_(make_scheduler(owner.store_, poll)),
          machine_(scheduler_->machine()) {}

    void evaluate(u32 table, const Valuation& state, Answer& answer) override {
      if (table < owner_.movers_) {
        const Steps& steps = scheduler_->expand(table, state, false);
        answer.moves.assign(steps.moves.begin(), steps.moves.end());
        answer.writes = steps.writes;
        for (const Steps::Mishap& mishap : steps.mishaps) {
          const u32 check = checks_.at(mishap.failure);
          if (std::ranges::count(answer.faults, check) == 0) answer.faults.push_back(check);
          answer.blocks = true;
        }
      } else if (const u64 place = table - owner_.movers_; place < owner_.conjuncts_.size()) {
        if (const auto check = test(owner_.conjuncts_[place], state))
          answer.faults.push_back(*check);
      } else if (!watch(place - owner_.conjuncts_.size(), state)) {
        return;
      }
      answer.reads = scheduler_->view().reads();
    }

    std::string label_between(const Valuation& source, const Valuation& target,
                              const LabelTest& accept) override {
      return step_between(source, target, accept).first;
    }

    u64 time_between(const Valuation& source, const Valuation& target,
                     const std::string& label) override {
      if (!owner_.start_time()) return 0;
      return step_between(source, target, [&](const std::string& found) { return found == label; })
          .second;
    }

    std::vector<FaultingStep> faulting_steps(const Valuation& state) override {
      std::vector<FaultingStep> steps;
      for (const auto& mishap : list_mishaps(state)) steps.push_back(mishap.first);
      return steps;
    }

    std::string describe_failure(u32 check, const Valuation& state) override {
      const auto mishaps = list_mishaps(state);
      for (const auto& [step, detail] : mishaps) {
        if (step.check == check) return detail;
      }
      for (const Conjunct& conjunct : owner_.conjuncts_) {
        if (test(conjunct, state) != check) continue;
        return end_ == Machine::kDone ? conjunct.query->place.quote() + " is false"
                                      : machine_.describe_trouble();
      }
      bool moves = !mishaps.empty();
      for (u32 rule = 0; rule < owner_.movers_; ++rule)
        moves |= !scheduler_->expand(rule, state, false).moves.empty();
      if (check != 0 || moves)
        throw std::logic_error("the tables have a violation that the rebecs do not");
      return "every queue is empty";
    }

   private:
    // The check that fails, if any.
    std::optional<u32> test(const Conjunct& conjunct, const Valuation& state) {
      scheduler_->view().enter(state);
      end_ = machine_.run(*conjunct.query);
      if (end_ == Machine::kGaveUp) return checks_.at(Failure::kGaveUp);
      const bool holds = end_ == Machine::kDone && machine_.result().front() != 0;
      return holds ? std::nullopt : std::optional(conjunct.check);
    }

    // Whether the definition is still to be watched.
    bool watch(std::size_t definition, const Valuation& state) {
      scheduler_->view().enter(state);
      const Query& query = *owner_.model_->properties.definitions[definition].query;
      if (owner_.vacuity_.varies(definition)) return false;
      const bool is_defined = machine_.run(query) == Machine::kDone;
      owner_.vacuity_.note(definition, is_defined ? machine_.result() : std::span<Cell>());
      return !owner_.vacuity_.varies(definition);
    }

    // The least label, with its least duration.
    std::pair<std::string, u64> step_between(const Valuation& source, const Valuation& target,
                                             const LabelTest& accept) {
      std::set<std::pair<std::string, u64>> found;
      Valuation reached = source;
      for (u32 rule = 0; rule < owner_.movers_; ++rule) {
        const Steps& steps = scheduler_->expand(rule, source, false);
        for (const Steps::Move& move : steps.moves) {
          for (const SlotValue change : steps.writes_of(move)) reached[change.slot] = change.value;
          if (reached == target) found.emplace(owner_.show_label(move.label), move.duration);
          for (const SlotValue change : steps.writes_of(move))
            reached[change.slot] = source[change.slot];
        }
      }
      for (const auto& step : found) {
        if (!accept || accept(step.first)) return step;
      }
      throw std::logic_error("the tables have a transition that no rebec has");
    }

    // Each with what goes wrong in the first of its runs that fails the check.
    std::map<FaultingStep, std::string> list_mishaps(const Valuation& state) {
      std::map<FaultingStep, std::string> found;
      for (u32 rule = 0; rule < owner_.movers_; ++rule) {
        for (const Steps::Mishap& mishap : scheduler_->expand(rule, state, true).mishaps)
          found.try_emplace({owner_.show_label(mishap.label), checks_.at(mishap.failure)},
                            mishap.detail);
      }
      return found;
    }

    ActorEvaluator& owner_;
    const std::map<Failure, u32>& checks_;
    std::unique_ptr<Scheduler> scheduler_;
    Machine& machine_;
    Machine::End end_ = Machine::kDone;  // Of the last test.
  };

  [[nodiscard]] std::string action(u32 rebec, u32 signature) const {
    return fmt::format("{}.{}", program_.rebecs[rebec].name, program_.signatures[signature].name);
  }

  std::shared_ptr<CompiledModel> model_;
  const Program& program_;
  Store& store_;
  Vacuity vacuity_;
  u32 movers_;
  u32 first_assertion_;
  std::vector<Conjunct> conjuncts_;
  std::vector<u32> chains_;
  bool is_finished_ = false;
};

}  // namespace

std::shared_ptr<Evaluator> make_evaluator(std::shared_ptr<CompiledModel> model) {
  Store& store = *model->store;
  return std::make_shared<ActorEvaluator>(std::move(model), store);
}

}  // namespace statewave::rebeca
