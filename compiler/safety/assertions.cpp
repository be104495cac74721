// From contracts to a property file, by a mapping with lines such as "door.open.omission = ...;".
#include <fmt/format.h>

#include <algorithm>

#include "compiler/rebeca/parser.hpp"
#include "compiler/safety/contracts.hpp"
#include "compiler/safety/identifiers.hpp"

namespace statewave::safety {
namespace {

class AssertionWriter {
 public:
  AssertionWriter(const System& system, const Source& mapping, ReadContext& context)
      : system_(system), mapping_(mapping), context_(context) {}

  std::string run() {
    read_mapping();
    for (const Instance& instance : system_.instances) {
      const Block& block = system_.blocks[instance.block];
      std::map<std::string, u32> explained;  // The first contract with each guarantee.
      for (u32 rule = 0; rule < block.rules.size(); ++rule)
        add_assertion(instance, block, rule, explained);
    }
    for (const auto& [key, entry] : entries_) {
      if (!entry.is_known) entry.place.fail("no contract has the failure " + in_quotes(key));
    }
    if (assertions_.empty()) mapping_.fail(0, "this maps the failures of no contract");
    return fmt::format(
        "// Written by 'statewave contracts'. A contract says that there is no failure q at the\n"
        "// outputs unless there is a failure p at the inputs, which is !(!p && q).\n"
        "property {{\n  define {{\n{}  }}\n  Assertion {{\n{}  }}\n}}\n",
        definitions_, assertions_);
  }

 private:
  struct Entry {
    std::string key;
    Place place;
    std::string_view predicate;
    std::string name;  // Of its definition, once there is one.
    bool is_known = false;
  };

  void read_mapping() {
    rebeca::Parser in(mapping_, false);
    while (in.peek().kind != Token::kEnd) {
      const Place place = in.here();
      std::vector<std::string_view> words;
      Place last;
      do {
        if (in.peek().kind != Token::kIdentifier) in.fail_expected("a name, as in 'port.failure'");
        last = in.here();
        words.push_back(in.next().text);
      } while (in.accept("."));
      if (words.size() == 1) in.fail_expected("'.'");
      failure_named(words.back(), last);
      in.expect("=");
      const Place text = in.expression().place;
      in.expect(";");
      const std::string key = fmt::to_string(fmt::join(words, "."));
      if (!entries_
               .emplace(key, Entry{key, place,
                                   mapping_.text().substr(text.begin, text.end - text.begin)})
               .second)
        place.fail(in_quotes(key) + " is mapped twice");
    }
  }

  // The entry with the longest end of the path. The keys that have none are added to `missing`.
  std::vector<std::vector<Entry*>> look_up(const Instance& instance, const std::vector<Term>& terms,
                                           std::vector<std::string>& missing) {
    std::vector<std::vector<Entry*>> found;
    for (const Term& term : terms) {
      found.emplace_back();
      for (const std::string& failure : names_of(term.failures)) {
        const std::string key = dotted(dotted(instance.path, term.port), failure);
        Entry* best = nullptr;
        for (std::string_view end = key; end.size() > failure.size();
             end.remove_prefix(end.find('.') + 1)) {
          const auto entry = entries_.find(end);
          if (entry == entries_.end()) continue;
          entry->second.is_known = true;
          if (best == nullptr) best = &entry->second;
        }
        best != nullptr ? found.back().push_back(best) : missing.push_back(key);
      }
    }
    return found;
  }

  std::string conjunction(const std::vector<std::vector<Entry*>>& terms) {
    const auto join = [](const std::vector<std::string>& items, std::string_view sign) {
      return items.size() == 1 ? items[0] : fmt::format("({})", fmt::join(items, sign));
    };
    std::vector<std::string> conjuncts;
    for (const std::vector<Entry*>& term : terms) {
      std::vector<std::string> names;
      for (Entry* entry : term) {
        if (entry->name.empty()) {
          entry->name = names_.add(entry->key);
          definitions_ += fmt::format("    {} = {};\n", entry->name, entry->predicate);
        }
        names.push_back(entry->name);
      }
      conjuncts.push_back(join(names, " || "));
    }
    return join(conjuncts, " && ");
  }

  void add_assertion(const Instance& instance, const Block& block, u32 rule,
                     std::map<std::string, u32>& explained) {
    context_.poll();
    const Contract contract(block.rules[rule]);
    const std::string owner = instance.path.empty() ? block.name : instance.path;
    const std::string title = fmt::format("contract {} of '{}'", rule + 1, printable(owner));
    std::vector<std::string> missing;
    const auto causes = look_up(instance, contract.causes, missing);
    const auto effects = look_up(instance, contract.effects, missing);
    if (contract.is_empty()) return;
    const Place& place = block.rules[rule].place;
    if (!missing.empty()) {
      context_.warn(*place.source, place.begin,
                    fmt::format("{} gets no assertion: the mapping lacks {}", title,
                                fmt::join(missing, ", ")));
      return;
    }
    const auto [first, is_first] = explained.emplace(contract.guarantee(), rule);
    if (!is_first) {
      context_.warn(
          *place.source, place.begin,
          fmt::format("{} has the guarantee of contract {}, so either's cause can break the other",
                      title, first->second + 1));
    }
    const std::string cause = conjunction(causes);
    assertions_ +=
        fmt::format("    {}: !(!{} && {});\n", names_.add(fmt::format("{}_{}", owner, rule + 1)),
                    cause, conjunction(effects));
  }

  const System& system_;
  const Source& mapping_;
  ReadContext& context_;
  std::map<std::string, Entry, std::less<>> entries_;
  Identifiers names_;
  std::string definitions_;
  std::string assertions_;
};

}  // namespace

std::string write_assertions(const System& system, const Source& mapping, ReadContext& context) {
  return AssertionWriter(system, mapping, context).run();
}

}  // namespace statewave::safety
