#include "compiler/bp/consent.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/network/rule_budget.hpp"

namespace statewave::bp {
namespace {

enum CheckNumber : u8 { kBadActivity, kUnboundRequires, kQueueOverflow = 4 };

constexpr const char* kHiddenLabel = "i";
constexpr std::size_t kPartnersNamed = 3;

// Calls visit with each way of taking one step from every list.
template <class Visit>
void for_each_combination(const std::vector<Steps>& lists, Visit visit) {
  if (std::ranges::any_of(lists, &Steps::empty)) return;
  std::vector<std::size_t> places(lists.size());
  for (std::size_t carry = 0;;) {
    Steps steps;
    for (std::size_t i = 0; i < lists.size(); ++i) steps.push_back(lists[i][places[i]]);
    visit(std::move(steps));
    for (carry = 0; carry < lists.size() && ++places[carry] == lists[carry].size(); ++carry) {
      places[carry] = 0;
    }
    if (carry == lists.size()) return;
  }
}

double count_combinations(const std::vector<Steps>& lists) {
  if (std::ranges::any_of(lists, &Steps::empty)) return 0;
  double count = 1;
  for (const Steps& list : lists) count *= static_cast<double>(list.size());
  return count;
}

class Consent {
 public:
  Consent(std::shared_ptr<const std::vector<Member>> members, const ReadContext& context)
      : owner_(std::move(members)), members_(*owner_), context_(context) {}

  Network compile() {
    network_.checks = {{"no bad activity", "bad-activity", Check::kFault},
                       {"no unbound calls", "unbound-requires", Check::kFault},
                       {"no deadlock", "no-activity", Check::kStuck},
                       {"no infinite activity", "infinite-activity", Check::kEndless}};
    if (std::ranges::any_of(members_, &Member::is_queue)) {
      network_.checks.push_back({"no queue overflow", "queue-overflow", Check::kFault});
    }
    network_.finals.emplace_back();
    name_members();
    for (u32 member = 0; member < members_.size(); ++member) add_slots(member);
    network_.initial_states.emplace_back(network_.slots.size(), 0);
    for (u32 member = 0; member < members_.size(); ++member) {
      for (u32 letter = 0; letter < alphabet_of(member).letters.size(); ++letter) {
        add_rules(member, letter);
        if (!members_[member].is_queue) add_faults(member, letter);
      }
    }
    add_markers();
    return std::move(network_);
  }

 private:
  // The tables of a member, as steps that test its slots.
  struct Part {
    Steps letters;
    std::map<Event, Step> accepts;  // Where it takes an event, alone or in an atomic action.
    std::set<Event> in_atomic;
  };

  struct Home {
    u32 member = 0;
    Behaviour::Piece* piece = nullptr;
  };

  [[nodiscard]] const Alphabet& alphabet_of(u32 member) const {
    return members_[member].behaviour->alphabet;
  }
  [[nodiscard]] const Binding& binding_of(u32 member, const Event& event) const {
    return members_[member].bindings.at(event.operation);
  }
  [[nodiscard]] static std::span<const Port> partners_of(const Binding& binding) {
    return binding.partners ? *binding.partners : std::span<const Port>();
  }
  [[nodiscard]] static Event counterpart(Event event, Port partner) {
    return {partner.operation, event.response, !event.emitted};
  }

  // An internal step has no direction.
  [[nodiscard]] std::string spell_letter(u32 member, const Letter& letter, bool as_step) const {
    std::vector<std::string> events;
    events.reserve(letter.events.size());
    for (const Event& event : letter.events) {
      const Binding& binding = binding_of(member, event);
      events.push_back(spell(event, binding.name, !as_step || binding.kind != Binding::kBound));
    }
    std::ranges::sort(events);
    return letter.atomic ? fmt::format("[{}]", list_some(events, events.size())) : events.front();
  }

  void name_members() {
    Network named;
    for (const Member& member : members_) named.slots.push_back({member.name});
    named.make_slot_names_distinct();
    for (Slot& slot : named.slots) network_.parties.push_back(std::move(slot.name));
  }

  void add_slots(u32 member) {
    Part& part = parts_.emplace_back();
    auto spellings = std::make_shared<std::vector<std::string>>();
    for (const Letter& letter : alphabet_of(member).letters) {
      spellings->push_back(spell_letter(member, letter, false));
      if (letter.atomic) part.in_atomic.insert(letter.events.begin(), letter.events.end());
    }
    std::vector<Behaviour::Piece>& pieces = members_[member].behaviour->pieces;
    for (Behaviour::Piece& piece : pieces) {
      homes_.push_back({member, &piece});
      add_tables(part, alphabet_of(member), piece);
      Slot slot{network_.parties[member], piece.automaton->states(), piece.show};
      if (pieces.size() > 1) slot.name += fmt::format("[{}]", &piece - pieces.data() + 1);
      slot.pending = [automaton = piece.automaton, spellings](u32 state) -> std::string {
        std::vector<std::string> next;
        for (const Edge edge : automaton->edges_of(state)) {
          if (edge.letter != kEmptyWord) next.push_back((*spellings)[edge.letter]);
        }
        return automaton->is_final[state] ? "" : "waits for " + list_some(next, 3, " or ");
      };
      network_.slots.push_back(std::move(slot));
    }
  }

  // A state that is not listed yet, or has a hidden step to take, refuses nothing.
  void add_tables(Part& part, const Alphabet& alphabet, const Behaviour::Piece& piece) {
    const auto slot = static_cast<u32>(network_.slots.size());
    const auto test = [&](Table rows) {
      return Step{Op::kPresent, slot, network_.add_table(std::move(rows))};
    };
    std::vector<Table> by_letter(piece.letters.size());
    std::map<Event, Table> accepting;
    Table final;
    Table hidden;
    std::vector<u32> undecided = piece.listing ? piece.listing->unlisted() : std::vector<u32>();
    for (u32 state = 0; state < piece.automaton->states(); ++state) {
      if (piece.automaton->is_final[state]) final.push_back({state, state});
      for (const auto [letter, to] : piece.automaton->edges_of(state)) {
        (letter == kEmptyWord ? hidden : by_letter[letter - piece.letters[0]])
            .push_back({state, to});
      }
    }
    for (const Row row : hidden) undecided.push_back(row.from);
    for (const u32 letter : piece.letters) {
      for (const Event& event : alphabet.letters[letter].events) {
        if (event.emitted) continue;
        Table& rows = accepting[event];
        for (const Row row : by_letter[letter - piece.letters[0]])
          rows.push_back({row.from, row.from});
        for (const u32 state : undecided) rows.push_back({state, state});
      }
    }
    for (Table& rows : by_letter) part.letters.push_back(test(std::move(rows)));
    for (auto& [event, rows] : accepting) part.accepts[event] = test(std::move(rows));
    network_.finals.front().push_back(test(std::move(final)));
    if (hidden.empty()) return;
    network_.hidden_label = kHiddenLabel;
    network_.rules.push_back({{{Op::kMove, slot, network_.add_table(std::move(hidden))}},
                              network_.labels.intern(kHiddenLabel)});
  }

  [[nodiscard]] Step step_of(u32 member, u32 letter, Op op) const {
    const Step& test = parts_[member].letters[letter];
    return {op, test.slot, test.table};
  }

  // A step for each partner that has the opposite of `event` as a plain event.
  [[nodiscard]] Steps counterparts(const Binding& binding, const Event& event, Op op) const {
    Steps steps;
    for (const Port partner : partners_of(binding)) {
      const std::map<Letter, u32>& numbers = alphabet_of(partner.member).numbers;
      if (const auto found = numbers.find({{counterpart(event, partner)}});
          found != numbers.end()) {
        steps.push_back(step_of(partner.member, found->second, op));
      }
    }
    return steps;
  }

  [[nodiscard]] bool meets_only_atomic_actions(const Binding& binding, const Event& event) const {
    const auto has_it = [&](Port partner) {
      return parts_[partner.member].in_atomic.contains(counterpart(event, partner));
    };
    return std::ranges::any_of(partners_of(binding), has_it) &&
           counterparts(binding, event, Op::kMove).empty();
  }

  void spend(double steps, u32 member, u32 letter) {
    budget_.spend(steps, *members_[member].behaviour->source, alphabet_of(member).offsets[letter]);
  }

  Message message_of(u32 member, const Event& event, u32 partner) {
    const u32 text = network_.texts.intern(spell(event, binding_of(member, event).name, false));
    const Message::Kind kind = event.response ? Message::kReply : Message::kCall;
    return event.emitted ? Message{kind, member, partner, text}
                         : Message{kind, partner, member, text};
  }

  // A letter fires with a different partner for each of its bound events. The emitter makes the
  // rules of a plain pair, and an atomic action makes its own.
  void add_rules(u32 member, u32 number) {
    const Letter& letter = alphabet_of(member).letters[number];
    const Event& first = letter.events.front();
    const bool is_plain_bound = !letter.atomic && binding_of(member, first).kind == Binding::kBound;
    // A plain event that meets an atomic action fires under that action's label, so it is not
    // itself an action that never fired.
    if (is_plain_bound && meets_only_atomic_actions(binding_of(member, first), first)) return;
    const u32 label = network_.labels.intern(spell_letter(member, letter, true));
    if (is_plain_bound && !first.emitted) return;

    std::vector<Steps> lists{{step_of(member, number, Op::kMove)}};
    for (const Event& event : letter.events) {
      const Binding& binding = binding_of(member, event);
      if (binding.kind != Binding::kOpen) lists.push_back(counterparts(binding, event, Op::kMove));
    }
    spend(count_combinations(lists) * static_cast<double>(lists.size()), member, number);
    const auto member_of = [this](const Step& step) { return homes_[step.slot].member; };
    for_each_combination(lists, [&](Steps steps) {
      std::vector<Message> messages;
      auto partner = steps.begin();
      for (const Event& event : letter.events) {
        const bool is_open = binding_of(member, event).kind == Binding::kOpen;
        messages.push_back(
            message_of(member, event, is_open ? Message::kOutside : member_of(*++partner)));
      }
      std::ranges::stable_partition(messages, [&](const Message& one) { return one.to == member; });
      std::ranges::sort(steps, {}, &Step::slot);
      if (std::ranges::adjacent_find(steps, {}, member_of) != steps.end()) return;
      network_.rules.push_back({std::move(steps), label, {}, std::move(messages)});
    });
  }

  // An emit does not wait: it is a fault where nobody accepts it. An atomic action's emits count
  // only once each of its bound accepts has an emitter ready.
  void add_faults(u32 member, u32 number) {
    const Letter& letter = alphabet_of(member).letters[number];
    std::vector<Steps> ready{{step_of(member, number, Op::kPresent)}};
    for (const Event& event : letter.events) {
      const Binding& binding = binding_of(member, event);
      if (binding.kind != Binding::kBound || event.emitted || !letter.atomic) continue;
      ready.push_back(counterparts(binding, event, Op::kPresent));
    }
    for (const Event& event : letter.events) {
      const Binding& binding = binding_of(member, event);
      if (binding.kind == Binding::kOpen || !event.emitted ||
          (binding.is_blocking && !event.response))
        continue;
      const Fault refusal = refusal_of(member, event);
      spend(count_combinations(ready) * static_cast<double>(ready.size() + refusal.steps.size()),
            member, number);
      for_each_combination(ready, [&](const Steps& steps) {
        Steps& all = network_.faults.emplace_back(refusal).steps;
        all.insert(all.end(), steps.begin(), steps.end());
      });
    }
  }

  // Holds where no partner accepts the event.
  Fault refusal_of(u32 member, const Event& event) {
    const Binding& binding = binding_of(member, event);
    Fault fault{.check = kBadActivity};
    std::vector<std::string> names;
    for (const Port partner : partners_of(binding)) {
      if (names.size() <= kPartnersNamed) {
        names.push_back(network_.parties[partner.member]);
        fault.messages.push_back(message_of(member, event, partner.member));
      }
      const auto& accepts = parts_[partner.member].accepts;
      if (const auto found = accepts.find(counterpart(event, partner)); found != accepts.end()) {
        fault.steps.push_back({Op::kAbsent, found->second.slot, found->second.table});
        if (members_[partner.member].is_queue) fault.check = kQueueOverflow;
      }
    }
    if (names.empty()) fault.messages = {message_of(member, event, Message::kOutside)};
    for (Message& message : fault.messages) message.kind = Message::kRefused;
    std::string reason = "which no partner accepts here";
    if (binding.kind == Binding::kUnbound) {
      reason = "which is unbound";
      fault.check = kUnboundRequires;
    } else if (names.empty()) {
      reason = "which no component on the other side of its binding has";
    } else if (names.size() <= kPartnersNamed) {
      reason =
          fmt::format("which {} {}", list_some(names, kPartnersNamed, " and "),
                      fault.check == kQueueOverflow ? "has no room for" : "cannot accept here");
    }
    fault.detail = fmt::format("{} emits {}, {}", network_.parties[member],
                               spell(event, binding.name), reason);
    return fault;
  }

  // Each state that is not listed has a loop whose label says that a search has come there.
  void add_markers() {
    struct Fringe {
      Home home;
      std::vector<u32> states;
    };
    std::vector<Fringe> edges;
    const u32 first = network_.labels.size();
    for (u32 slot = 0; slot < homes_.size(); ++slot) {
      if (!homes_[slot].piece->listing) continue;
      for (const u32 state :
           edges.emplace_back(Fringe{homes_[slot], homes_[slot].piece->listing->unlisted()})
               .states) {
        network_.rules.push_back(
            {{{Op::kMove, slot, network_.add_table({{state, state}})}},
             network_.labels.intern(fmt::format("(edge {} {})", slot, state))});
      }
    }
    if (network_.labels.size() == first) return;
    network_.first_marker = first;
    network_.end_marker = network_.labels.size();
    network_.deepen = [members = owner_, &context = context_, edges = std::move(edges), first](
                          const std::vector<bool>& fired,
                          u64 /*states*/) -> std::optional<Network> {
      std::map<Behaviour::Piece*, std::set<u32>> met;
      u32 label = first;
      for (const auto& [home, states] : edges) {
        for (const u32 state : states) {
          if (label < fired.size() && fired[label]) met[home.piece].insert(state);
          ++label;
        }
      }
      if (met.empty()) return std::nullopt;
      for (const auto& [home, states] : edges) {
        if (const auto node = met.extract(home.piece)) {
          (*members)[home.member].behaviour->extend(
              *home.piece, std::vector(node.mapped().begin(), node.mapped().end()), context);
        }
      }
      return Consent(members, context).compile();
    };
  }

  std::shared_ptr<const std::vector<Member>> owner_;
  const std::vector<Member>& members_;
  const ReadContext& context_;
  RuleBudget budget_{*members_.front().behaviour->source};
  Network network_;
  std::vector<Part> parts_;
  std::vector<Home> homes_;  // By slot.
};

}  // namespace

Network compose(std::vector<Member> members, const ReadContext& context) {
  return Consent(std::make_shared<const std::vector<Member>>(std::move(members)), context)
      .compile();
}

Network open_protocol(std::string name, std::shared_ptr<Behaviour> behaviour,
                      const Names& operations, const ReadContext& context) {
  Member member{std::move(name), std::move(behaviour)};
  for (u32 operation = 0; operation < operations.size(); ++operation) {
    member.bindings[operation].name = operations[operation];
  }
  return compose({std::move(member)}, context);
}

}  // namespace statewave::bp
