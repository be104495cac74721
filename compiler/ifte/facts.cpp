#include "compiler/ifte/facts.hpp"

#include <algorithm>

namespace statewave::ifte {
namespace {

// A prefix keeps each name apart from the words of the language, and from names of other kinds.
class FactWriter {
 public:
  explicit FactWriter(const Architecture& model) : model_(model) {}

  Facts write() && {
    facts_.name = model_.source.path().stem().string();
    std::ranges::replace_if(facts_.name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    facts_.name = "ifte_" + facts_.name;
    add_type("Element", "nobody", model_.elements.size(), &FactWriter::element);
    add_type("Interface", "no_interface", model_.interfaces.size(), &FactWriter::interface);
    add_type("Exception", "no_exception", model_.exceptions.size(), &FactWriter::exception);
    const Facts::Tuple by_service{"Element", "Interface", "Exception"};
    facts_.relations = {
        {"clients", "Who starts a run.", {"Element"}},
        {"opened", "The elements whose four parts are shown.", {"Element"}},
        {"retrying", "The elements whose handlers may try again.", {"Element"}},
        {"calls",
         "What serving an interface may call.",
         {"Element", "Interface", "Element", "Interface"},
         2},
        {"raises", "What Normal may raise.", by_service, 2},
        {"rejects", "What Provided may answer at once.", by_service, 2},
        {"masks", "What a handler can mask.", {"Element", "Exception"}, 1},
        {"exits",
         "What an exception may leave as.",
         {"Element", "Interface", "Exception", "Exception"},
         3},
        {"failures", "What the exceptions that are not masked leave as.", by_service, 2},
        {"replica",
         "Whom a caller asks when a server has failed.",
         {"Element", "Element", "Element"},
         2},
        {"allowed", "What the element signals and the interface declares.", by_service, 2}};
    for (u32 number = 0; number < model_.elements.size(); ++number) add_element(number);
    for (const Link& link : model_.links) {
      if (link.failover == kNone) continue;
      add("replica", {element(link.caller), element(link.callee),
                      element(model_.links[link.failover].callee)});
    }
    return std::move(facts_);
  }

 private:
  [[nodiscard]] std::string element(u32 number) const {
    return "el_" + model_.elements[number].name;
  }
  [[nodiscard]] std::string exception(u32 number) const {
    return "ex_" + model_.exceptions[number];
  }
  [[nodiscard]] std::string interface(u32 number) const {
    return number == kNone ? "no_interface" : "if_" + model_.interfaces[number];
  }

  void add_type(const char* name, const char* none, std::size_t size,
                std::string (FactWriter::*spell)(u32) const) {
    Facts::Tuple& members = facts_.types.emplace_back(name, Facts::Tuple{none}).second;
    for (u32 number = 0; number < size; ++number) members.push_back((this->*spell)(number));
  }

  void add(std::string_view relation, Facts::Tuple tuple) {
    std::ranges::find(facts_.relations, relation, &Facts::Relation::name)
        ->tuples.insert(std::move(tuple));
  }

  void add_each(std::string_view relation, Facts::Tuple key, const Exceptions& exceptions) {
    key.emplace_back();
    for (const u32 number : exceptions) {
      key.back() = exception(number);
      add(relation, key);
    }
  }

  void add_element(u32 number) {
    const Element& own = model_.elements[number];
    const std::string name = element(number);
    if (own.kind == Element::kClient) add("clients", {name});
    if (own.is_opened) add("opened", {name});
    if (own.retries) add("retrying", {name});
    add_each("masks", {name}, own.masks);
    for (const auto& [provided, service] : own.services) {
      const Facts::Tuple key{name, interface(provided)};
      for (const u32 call : service.calls) {
        const Link& link = model_.links[call];
        add("calls", {name, key[1], element(link.callee), interface(link.interface)});
      }
      if (provided == kNone) continue;
      add_each("raises", key, service.raises);
      add_each("rejects", key, service.rejects);
      add_each("failures", key, service.failures);
      for (const auto& [arising, ways] : service.ways_out)
        add_each("exits", {name, key[1], exception(arising)}, ways);
      Exceptions allowed = model_.declared[provided];
      std::erase_if(allowed, [&](u32 type) { return own.signals && !own.signals->contains(type); });
      add_each("allowed", key, allowed);
    }
  }

  const Architecture& model_;
  Facts facts_;
};

}  // namespace

Facts facts_of(const Architecture& architecture) {
  return FactWriter(architecture).write();
}

}  // namespace statewave::ifte
