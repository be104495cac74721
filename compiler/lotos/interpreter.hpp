// Gives the process layer the terms and steps of a specification.
//
// A closure is a behaviour with the gates and values that it still needs, and no others. Calls,
// guards, `let` and choices take no step, so a term is the set of alternatives that they lead to.
#pragma once

#include <unordered_set>

#include "compiler/lotos/domains.hpp"
#include "compiler/lotos/gates.hpp"
#include "compiler/process/rendezvous.hpp"

namespace statewave::lotos {

using process::Event;
using process::Term;

class Interpreter final : public process::Rendezvous {
 public:
  // The context must outlive it.
  Interpreter(std::unique_ptr<Program> program, ReadContext& context);

  [[nodiscard]] const Program& program() const { return *program_; }
  process::Terms& terms() { return terms_; }
  Rewriter& rewriter() { return rewriter_; }

  // The value of a text in the scope of the whole behaviour. Throws InputError.
  Value evaluate(Source text, std::optional<u32> sort);

  // The process on its own formal gates.
  Term start(const Process& process, const std::vector<Value>& arguments);

  Term resolve(u32 closure) override;
  process::Steps offer(u32 closure) override;
  std::optional<Term> accept(u32 closure, Event event) override;

  bool contains(u32 set, Event event) override { return gates_.contains(set, gate_of(event)); }
  const std::vector<Event>& images(u32 relation, Event event) override;
  u32 root_of(u32 gate) override { return gates_.root_of(gate); }

  const std::vector<u32>& values_in(u32 domain) override { return domains_.values_in(domain); }
  u32 intersect(u32 domain, u32 other) override { return domains_.intersect(domain, other); }
  bool is_listed(u32 sort, u32 value) override { return domains_.is_listed(sort, value); }
  [[noreturn]] void refuse(u32 domain, const std::string& message) override {
    domains_.place_of(domain).fail(message);
  }

  std::string show_event(Event event) override;
  std::string show_closure(u32 closure) override;
  std::string name_of(Term term) override;
  u64 digest(Numbered /*kind*/, u32 number) override { return number; }

  void poll() override;
  u64 work() override;

 private:
  struct Alternatives {
    std::vector<Term> terms;
    std::unordered_set<u32> entered;  // The closures of the bodies that they come from.
  };

  // A process with its gates and values.
  struct Instance {
    const Process* process;
    Frame frame;
  };

  u32 closure_of(const Behaviour& node, const Frame& frame);
  [[nodiscard]] const Behaviour& node_of(u32 closure) const;
  [[nodiscard]] Frame frame_of(u32 closure) const;
  Term term_of(const Behaviour& node, const Frame& frame);

  void gather(const Behaviour& node, Frame& frame, Alternatives& found);
  void gather_values(const Behaviour& node, Frame& frame, Alternatives& found);
  void enter(const Behaviour& body, Frame frame, Alternatives& found);
  Term instantiate(const Behaviour& body, Frame frame);
  Term operator_term(const Behaviour& node, Frame& frame);
  Term compose(const Behaviour& node, const Frame& frame, const std::vector<Term>& operands);
  Frame frame_of_call(const Behaviour& call, const Frame& frame);
  void for_each_gate(const Behaviour& node, Frame& frame, const std::function<void()>& see);
  std::vector<u32> separate_gates(const Behaviour& body, Frame& frame);
  void count_unfolding(const Behaviour& node);

  std::unique_ptr<Program> program_;
  ReadContext& context_;
  Rewriter rewriter_;
  Domains domains_;
  Gates gates_;
  Tuples closures_;
  process::Terms terms_;
  std::unordered_map<Term, Instance> instances_;  // The first that each term was.
  std::map<std::pair<u32, Event>, std::vector<Event>> images_;
  std::map<std::pair<u32, Event>, Term> errors_;  // Of closures that accept events.
  std::unordered_set<u32> resolving_;
  const Behaviour* latest_;
  u64 unfoldings_ = 0;  // Since the outermost call of `resolve` began.
  u64 ticks_ = 0;
  u64 label_symbols_ = 0;
};

}  // namespace statewave::lotos
