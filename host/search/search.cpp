#include "host/search/search.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "compiler/logic/vocabulary.hpp"
#include "host/logic/properties.hpp"
#include "host/search/journal.hpp"
#include "host/search/marking.hpp"
#include "host/search/original_traces.hpp"
#include "host/search/scout.hpp"
#include "host/search/trace.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave {
namespace {

class Search {
 public:
  Search(const Model& model, const SearchOptions& options)
      : model_(model),
        options_(options),
        supplier_(make_supplier()),
        engine_(options.make_engine ? options.make_engine(tables(), options.engine)
                                    : std::make_unique<LocalEngine>(tables(), options.engine)) {
    milestone_.fired.resize(tables().header.labels);
    if (!options.on_graph) properties_ = logic::list_properties(model.network);
    if (options.checkpoint != nullptr) {
      journal_.emplace(*options.checkpoint, options.checkpoint_name, model, supplier_.get());
    }
    for (u32 check = 0; check < checks().size(); ++check) {
      const Check::Trigger trigger = checks()[check].trigger;
      const bool in_wave = trigger == Check::kStuck || (trigger == Check::kFault && !supplier_);
      if (is_wanted(check) && in_wave) watched_ |= u64{1} << check;
      if (checks()[check].fails_at_start) findings_.emplace(check, Finding{0, std::nullopt});
    }
  }

  SearchResult run() {
    result_.stop = attempt([this] { return start(); });
    if (result_.stop == Stop::kNone) result_.stop = explore();
    const auto obstacle = std::ranges::find_if(
        findings_, [this](const auto& finding) { return gives_up(finding.first); });
    const bool explored = result_.stop == Stop::kNone && obstacle == findings_.end();
    if (explored && model_.network.names_unfired) result_.never_fired = actions(false);
    if (options_.lists_fired && !levels_.empty()) list_actions();
    if (model_.network.deepen && !levels_.empty()) result_.fired = fired_labels();
    if (explored) result_.stop = attempt([this] { return check_cycles(); });
    result_.is_final = result_.stop == Stop::kNone || result_.stop == Stop::kViolation;
    if (!result_.is_final) save();
    if (!explored && obstacle != findings_.end()) {
      result_.stop = Stop::kUndecidable;
      result_.obstacle = describe(obstacle->first, obstacle->second);
      findings_.erase(obstacle);
    }
    conclude(explored);
    if (model_.network.reduction) show_original_traces(model_.network, result_.checks);
    return std::move(result_);
  }

 private:
  [[nodiscard]] const std::vector<Check>& checks() const { return model_.network.checks; }
  [[nodiscard]] Explorer& explorer() const { return engine_->explorer(); }
  [[nodiscard]] const Layout& layout() const {
    return supplier_ ? supplier_->layout() : model_.layout;
  }
  [[nodiscard]] const PackedTables& tables() const {
    return supplier_ ? supplier_->tables() : model_.tables;
  }

  [[nodiscard]] std::vector<bool> fired_labels() const {
    std::vector<bool> fired = engine_->fired_labels();
    std::transform(fired.begin(), fired.end(), milestone_.fired.begin(), fired.begin(),
                   std::logical_or());
    return fired;
  }

  [[nodiscard]] bool is_wanted(u32 check) const {
    const Check::Trigger trigger = checks()[check].trigger;
    if (options_.on_graph) return trigger == Check::kGivesUp || checks()[check].fails_at_start;
    const auto& specification = model_.network.specification;
    const bool is_replaced = specification && specification->is_given();
    return (trigger != Check::kStuck || (options_.check_deadlock && !is_replaced)) &&
           (trigger != Check::kEndless || options_.check_infinite_activity);
  }

  [[nodiscard]] bool gives_up(u32 check) const {
    return checks()[check].trigger == Check::kGivesUp;
  }

  std::unique_ptr<Supplier> make_supplier() {
    if (!model_.network.evaluator) return nullptr;
    return std::make_unique<Supplier>(model_, options_.engine.cpu.threads, options_.supply,
                                      [this] { throw_to_stop(); });
  }

  // Ranks wait for the slowest after each slice. Longer ones even that out, but need more outbox.
  [[nodiscard]] Slicer make_slicer() const {
    const bool has_room = options_.engine.cpu.free_bytes >= u64{4} << 30;
    return Slicer(Slicer::kSeconds * (options_.make_engine && has_room ? 5 : 1));
  }

  void throw_to_stop() const {
    const Stop stop = tracing_ ? Stop::kNone : reason_to_stop();
    if (stop != Stop::kNone) throw Stopped(stop);
  }

  Stop start() {
    if (model_.network.initial_states.empty()) return Stop::kViolation;
    if (journal_ && journal_->restore(milestone_, *engine_, [this] { throw_to_stop(); })) {
      result_.resumed_states = levels_.back().end;
      for (const auto& finding : findings_) stop_watching(finding.first);
      return Stop::kNone;
    }
    std::set<State> states;
    for (const Valuation& values : model_.network.initial_states) {
      states.insert(model_.layout.pack(values));
    }
    const auto feed = [&](const StateSink& sink) { std::ranges::for_each(states, sink); };
    engine_->load(model_.layout, {}, feed, [] {});
    levels_.push_back({0, states.size()});
    return Stop::kNone;
  }

  void save() {
    if (journal_) journal_->save(milestone_, *engine_);
  }

  // Runs work that a limit or the evaluator may break off.
  template <class Work>
  Stop attempt(Work work) try {
    return work();
  } catch (const Stopped& stopped) {
    return stopped.reason;
  } catch (const SpillError& error) {
    result_.obstacle = error.what();
    return Stop::kMemory;
  } catch (const std::bad_alloc&) {
    return Stop::kMemory;
  }

  Stop explore() {
    while (!milestone_.is_explored) {
      if (!findings_.empty() && !options_.keep_going && !model_.network.keeps_going)
        return Stop::kViolation;
      if (journal_ && journal_->is_due()) save();
      if (const Stop stop = attempt([this] { return scout_once(); }); stop != Stop::kNone)
        return stop;
      const Range level = levels_.back();
      Wave total;
      const Stop stop = attempt([&] { return expand(level, total); });
      // Where a size limit cut the level short depends on the back end. The verdict must not, so
      // the whole level is checked, which needs no memory.
      const bool was_cut = stop == Stop::kMaxStates || stop == Stop::kMemory;
      const Stop late = attempt([&] {
        record_findings(was_cut ? watched_ : total.failed_checks & watched_, !was_cut);
        return Stop::kNone;
      });
      if (supplier_) accept_witnesses();
      if (stop != Stop::kNone || late != Stop::kNone) return stop != Stop::kNone ? stop : late;
      milestone_.transitions += total.transitions;
      const Range next{level.end, explorer().used().states};
      milestone_.is_explored = next.size() == 0;
      if (!milestone_.is_explored) levels_.push_back(next);
    }
    return Stop::kNone;
  }

  // Many independent actors make the levels too wide long before the depth of a plain fault.
  Stop scout_once() {
    if (!model_.network.may_be_scouted || options_.keep_going ||
        counts().states < options_.scout_from_states || std::exchange(has_scouted_, true)) {
      return Stop::kNone;
    }
    scouted_ = scout(
        model_.network, supplier_->session(),
        [this](u32 check) { return is_wanted(check) && !gives_up(check); },
        [this] { throw_to_stop(); });
    if (!scouted_) return Stop::kNone;
    findings_.emplace(scouted_->check, Finding{0, std::nullopt});
    return Stop::kViolation;
  }

  Stop expand(Range level, Wave& total) {
    engine_->begin_level(level.size());
    for (u64 begin = level.begin; begin < level.end;) {
      if (const Stop stop = poll(Progress::kExploring, explorer().used().states);
          stop != Stop::kNone) {
        return stop;
      }
      const Range slice = slicer_.front({begin, level.end});
      const Stopwatch watch;
      const Wave wave = supplier_ ? supplier_->expand(*engine_, slice) : explorer().expand(slice);
      total.failed_checks |= wave.failed_checks;
      if (explorer().used().states > options_.max_states) return Stop::kMaxStates;
      if (wave.full != 0) {
        if (!engine_->grow(wave.full)) return Stop::kMemory;
        continue;
      }
      slicer_.adapt(slice, watch.seconds());
      total.transitions += wave.transitions;
      begin = slice.end;
    }
    return Stop::kNone;
  }

  [[nodiscard]] Counts counts() const {
    if (levels_.empty()) return {};
    return {levels_.back().end, milestone_.transitions, levels_.size() - 1};
  }

  void report(Progress::Phase phase, u64 states) const {
    if (!options_.on_progress) return;
    options_.on_progress({phase, counts().depth, states, engine_->device_bytes()});
  }

  [[nodiscard]] Stop poll(Progress::Phase phase, u64 states) const {
    report(phase, states);
    return reason_to_stop();
  }

  [[nodiscard]] Stop reason_to_stop() const {
    if ((options_.interrupt != nullptr && *options_.interrupt) || engine_->is_interrupted()) {
      return Stop::kInterrupt;
    }
    return clock_.seconds() >= options_.time_limit ? Stop::kTimeLimit : Stop::kNone;
  }

  std::optional<Valuation> least_failing(u32 check) {
    if (supplier_) return supplier_->least_failing(*engine_, levels_.back(), check);
    const auto state = explorer().least(levels_.back(), {.checks = u64{1} << check});
    return state ? std::optional(model_.layout.unpack(*state)) : std::nullopt;
  }

  void record(u32 check, bool certain) {
    std::optional<Valuation> state = least_failing(check);
    if (!state && certain) throw std::logic_error("a wave reported a violation that no state has");
    if (!state) return;
    findings_.emplace(check, Finding{levels_.size() - 1, std::move(state)});
    stop_watching(check);
  }

  void stop_watching(u32 check) {
    if (check < Network::kMaxChecks) watched_ &= ~(u64{1} << check);
  }

  // Finds the least state of the last level for each suspected check that has not failed before.
  void record_findings(u64 suspects, bool certain) {
    for (; suspects != 0; suspects &= suspects - 1) {
      record(static_cast<u32>(std::countr_zero(suspects)), certain);
    }
    if (!supplier_) return;
    if (!certain) supplier_->least_failing(*engine_, levels_.back(), std::nullopt);
    for (const auto& witness : supplier_->witnesses()) {
      if (is_wanted(witness.first) && !findings_.contains(witness.first))
        record(witness.first, true);
    }
  }

  // A check has failed even if the search for its least state was broken off.
  void accept_witnesses() {
    for (const auto& [check, state] : supplier_->witnesses()) {
      if (is_wanted(check)) findings_.try_emplace(check, Finding{levels_.size() - 1, state});
    }
  }

  // The states in this process alone, where the ranks first bring theirs.
  LocalEngine& gather() {
    if (auto* local = dynamic_cast<LocalEngine*>(engine_.get())) return *local;
    EngineOptions options = options_.engine;
    options.cpu.free_bytes = std::max(options.cpu.free_bytes, options_.gathering_bytes);
    auto made = std::make_unique<LocalEngine>(tables(), options);
    LocalEngine& local = *made;
    shared_ = engine_->resources();
    FoldedStates states =
        local.begin_load(layout().words, shared_->store_bytes / shared_->ranks.size());
    read_states(explorer(), layout().words, {0, counts().states}, [&](std::span<const u64> words) {
      keep_up();
      states.add(words);
    });
    local.finish_load(std::move(states), layout().bits, [&] {
      milestone_.fired = fired_labels();
      engine_ = std::move(made);
    });
    local.begin_level(std::ranges::max(levels_, {}, &Range::size).size());
    return local;
  }

  // Called now and then after the last level.
  void keep_up() {
    if (journal_ && journal_->is_due()) save();
    throw_to_stop();
  }

  Stop check_cycles() {
    if (options_.on_graph) {
      options_.on_graph(make_graph().list());
      return Stop::kNone;
    }
    if (const Stop stop = find_endless_states(); stop != Stop::kNone) return stop;
    find_divergence();
    has_checked_cycles_ = true;
    check_properties();
    return Stop::kNone;
  }

  // Marking would take its faults for ends of runs.
  [[nodiscard]] bool has_monitor_failed() const {
    return std::ranges::any_of(
        findings_, [this](const auto& finding) { return checks()[finding.first].is_monitored; });
  }

  // If it has, the graph is not the model's, and a fuller network is yet to be searched.
  [[nodiscard]] bool has_met_marker() const {
    const std::vector<bool> fired = fired_labels();
    const Network& network = model_.network;
    return std::any_of(fired.begin() + network.first_marker, fired.begin() + network.end_marker,
                       std::identity());
  }

  StateGraph make_graph() {
    return StateGraph({model_, gather(), supplier_.get(), levels_, milestone_.transitions,
                       options_.engine.cpu.threads, [this] {
                         report(Progress::kProperties, counts().states);
                         keep_up();
                       }});
  }

  void check_properties() {
    const Network& network = model_.network;
    if (!network.specification || has_met_marker()) return;
    if (!properties_.empty()) {
      StateGraph graph = make_graph();
      logic::check_properties(graph, supplier_ ? &supplier_->session() : nullptr, properties_);
    }
    // An evaluator that has resumed knows only the labels that it has met since.
    if (!properties_.empty() || !supplier_ || result_.resumed_states == 0)
      logic::warn_of_unknown_events(network);
  }

  Stop find_endless_states() {
    const auto found = std::ranges::find(checks(), Check::kEndless, &Check::trigger);
    if (found == checks().end() || !options_.check_infinite_activity || has_monitor_failed() ||
        has_met_marker()) {
      return Stop::kNone;
    }
    LocalEngine& engine = gather();
    const auto between_slices = [this](u64 marked) {
      keep_up();
      return poll(Progress::kMarking, marked);
    };
    Marking marking(engine.explorer(), levels_,
                    {engine.spare_bytes(), options_.sweep_passes, between_slices});
    if (const Stop stop = marking.run(); stop != Stop::kNone) return stop;
    if (auto endless = marking.first_unmarked()) {
      findings_.emplace(found - checks().begin(),
                        Finding{endless->first, model_.layout.unpack(endless->second)});
    }
    return Stop::kNone;
  }

  void find_divergence() {
    const Network& network = model_.network;
    const auto check = std::ranges::find(checks(), Check::kDiverges, &Check::trigger);
    const std::optional<u32> hidden = network.labels.find(network.hidden_label);
    if (check == checks().end() || !hidden || !fired_labels()[*hidden]) return;
    if (const auto found = make_graph().find_divergence()) {
      findings_.emplace(check - checks().begin(),
                        Finding{found->level,
                                model_.layout.unpack(found->path[0]),
                                {found->path.begin() + 1, found->path.end()}});
    }
  }

  [[nodiscard]] std::vector<std::string> actions(bool that_fired) const {
    const Network& network = model_.network;
    if (supplier_)
      return that_fired ? network.evaluator->fired() : network.evaluator->never_fired();
    const std::vector<bool> fired = fired_labels();
    std::vector<std::string> names;
    for (u32 label = 0; label < fired.size(); ++label) {
      if (fired[label] == that_fired && !network.is_marker(label))
        names.push_back(network.labels[label]);
    }
    std::ranges::sort(names);
    return names;
  }

  void list_actions() {
    result_.fired_actions = actions(true);
    if (model_.network.names_unfired) result_.unfired_actions = actions(false);
  }

  std::string describe(u32 check, const Finding& finding) {
    tracing_ = true;
    return finding.state ? supplier_->session().describe_failure(check, *finding.state)
                         : checks()[check].fails_at_start.value_or("");
  }

  // The check has failed even if there is no memory to show how.
  std::optional<Counterexample> trace(u32 check, const Finding& finding) {
    report(Progress::kTracing, counts().states);
    if (scouted_) return scouted_->example;
    if (!finding.state)
      return Counterexample{.detail = describe(check, finding), .has_state = false};
    tracing_ = true;
    try {
      const auto earlier = std::span(levels_).first(finding.level);
      if (supplier_) {
        return explain_on_demand(model_.network, *supplier_, *engine_, check, earlier,
                                 *finding.state);
      }
      const State last = model_.layout.pack(*finding.state);
      std::vector<State> path = walk_back(explorer(), earlier, last);
      path.insert(path.end(), finding.onward.begin(), finding.onward.end());
      return explain(model_, check, path, finding.level);
    } catch (const std::bad_alloc&) {
      return std::nullopt;
    }
  }

  // A check passes only when everything that it needs has run to its end.
  void conclude(bool explored) {
    const bool finished = result_.stop == Stop::kNone;
    result_.is_explored = explored;
    result_.counts = counts();
    for (const Range level : levels_) result_.level_widths.push_back(level.size());
    if (supplier_) result_.evaluation = supplier_->history().totals;
    const std::vector<u32> vacuous =
        supplier_ && explored ? model_.network.evaluator->finish() : std::vector<u32>();
    for (u32 number = 0; number < checks().size(); ++number) {
      if (!is_wanted(number) || gives_up(number)) continue;
      const Check& check = checks()[number];
      bool decided = explored;
      if (check.trigger == Check::kDiverges) decided = has_checked_cycles_;
      if (check.trigger == Check::kEndless) decided = has_checked_cycles_ && !has_monitor_failed();
      CheckResult& entry =
          result_.checks.emplace_back(CheckResult{check.name,
                                                  check.kind,
                                                  decided ? Verdict::kPass : Verdict::kIncomplete,
                                                  {},
                                                  check.assertion});
      if (const auto found = findings_.find(number); found != findings_.end()) {
        entry.verdict = Verdict::kFail;
        entry.counterexample = trace(number, found->second);
        result_.is_final &= entry.counterexample.has_value();
      } else {
        entry.is_vacuous = std::ranges::binary_search(vacuous, number);
      }
    }
    result_.verdict = finished ? Verdict::kPass : Verdict::kIncomplete;
    if (!findings_.empty()) result_.verdict = Verdict::kFail;
    for (CheckResult& property : properties_) {
      if (result_.verdict != Verdict::kFail && property.verdict != Verdict::kPass)
        result_.verdict = property.verdict;
      result_.checks.push_back(std::move(property));
    }
    result_.resources = shared_ ? *shared_ : engine_->resources();
  }

  const Model& model_;
  const SearchOptions& options_;
  Stopwatch clock_;
  bool tracing_ = false;
  std::unique_ptr<Supplier> supplier_;  // For a model with an evaluator.
  std::unique_ptr<Engine> engine_;
  std::optional<Resources> shared_;  // Those of the ranks, once their states have been gathered.
  std::optional<Journal> journal_;
  Milestone milestone_;
  std::vector<Range>& levels_ = milestone_.levels;
  std::map<u32, Finding>& findings_ = milestone_.findings;
  u64 watched_ = 0;  // The checks of single states that are wanted and have not failed.
  bool has_checked_cycles_ = false;
  bool has_scouted_ = false;
  std::optional<Scouted> scouted_;
  std::vector<CheckResult> properties_;  // Those that need the graph.
  Slicer slicer_ = make_slicer();
  SearchResult result_;
};

}  // namespace

SearchResult search(const Model& model, const SearchOptions& options) {
  return Search(model, options).run();
}

}  // namespace statewave
