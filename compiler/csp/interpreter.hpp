// Evaluates the expressions of a script. A process evaluates to a term.
#pragma once

#include <unordered_map>

#include "compiler/csp/values.hpp"
#include "compiler/store/numbering.hpp"

namespace statewave::csp {

class Interpreter final : public process::Language {
 public:
  // The script must have its symbols and types.
  Interpreter(std::unique_ptr<Script> script, std::function<void()> poll);

  // These two throw InputError.
  Value* value_of(const Node& node);  // All of it.
  process::Term term_of(const Node& node, Scope scope = nullptr);

  [[nodiscard]] Script& script() const { return *script_; }
  Heap& heap() { return heap_; }
  process::Terms& terms() { return terms_; }
  [[nodiscard]] Value* event(process::Event number) const {
    return events_[number - process::kFirstVisible];
  }

  // For the built-in functions, which throw Mistake.
  Value* as_process(process::Term term) { return heap_.intern({Value::kProcess, term}); }
  process::Term as_term(Value* value) {
    return static_cast<process::Term>(heap_.expect(value, Value::kProcess)->number);
  }
  process::Event number_event(Value* event);
  u32 number_set(Value* set);

  process::Term resolve(u32 closure) override;
  process::Steps offer(u32 closure) override;
  bool contains(u32 set, process::Event event) override;
  const std::vector<process::Event>& images(u32 relation, process::Event event) override;
  std::string show_event(process::Event number) override { return show(event(number)); }
  std::string show_closure(u32 closure) override;
  std::string name_of(process::Term term) override;
  u64 digest(Numbered kind, u32 number) override;
  void poll() override;

 private:
  struct Relation {
    const Node* node;
    std::unordered_multimap<Value*, Value*> pairs;  // Of the starts of events.
    std::unordered_map<process::Event, std::vector<process::Event>> images;
  };

  // A prefix whose fields are being filled in.
  struct Offer {
    const Node& node;
    process::Steps steps;
  };

  // Gives a Mistake the place of the node.
  template <class Work>
  auto at(const Node& node, const Work& work) {
    try {
      return work();
    } catch (const Mistake& mistake) {
      node.place.fail(mistake.message);
    }
  }

  // Definitions and functions.
  Scope declare(std::span<Node* const> declarations, Scope scope);
  Value* defined(const Node& declaration, const Symbol* symbol, Value* whole);
  Value* constructor(const Node& declaration);
  Value* evaluate(const Node& node, Scope scope);
  Value* compute(const Node& node, Scope scope);
  Value* delay(const Node& node, Scope scope);
  Values delay_all(std::span<Node* const> nodes, Scope scope);
  Value* apply(Value* function, Items arguments);
  Value* named(Value* result, std::string_view name, Items arguments);

  // Collections.
  void generate(std::span<Node* const> statements, Scope scope,
                const std::function<void(Scope)>& see);
  Value* list(const Node& node, std::size_t statement, Scope scope, Value* rest);
  Value* draw(const Node& node, std::size_t statement, Value* source, Scope scope, Value* rest);
  Value* set(const Node& node, Scope scope);
  Value* data(const Node& node, Scope scope);

  // Processes.
  process::Term process(const Node& node, Scope scope);
  process::Term combination(const Node& node, Scope scope);
  process::Term alphabetised(const Node& node, Scope scope);
  process::Term defer(const Node& node, Scope scope);
  u32 set_at(const Node& node, Scope scope);
  u32 relation(const Node& pairs, Scope scope, bool is_inverse);
  void fill(Offer& offer, std::size_t field, Value* start, Scope scope);
  u64 digest(const Value* value);
  const Values& inputs(Value* start, bool is_last);

  std::unique_ptr<Script> script_;
  Heap heap_;
  process::Terms terms_{*this};
  const Node* subject_ = nullptr;  // The expression that the present work is for.
  Numbering<Value*> events_;
  Numbering<Value*> sets_;
  Numbering<Value*> closures_;
  Numbering<Value*> relation_keys_;
  std::deque<Relation> relations_;
  std::map<std::pair<Value*, bool>, Values> inputs_;
  std::unordered_map<const Value*, u64> digests_;
  std::unordered_map<process::Term, std::pair<std::string_view, Items>> names_;
};

}  // namespace statewave::csp
