#include "compiler/lotos/domains.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/store/sorted.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::lotos {
namespace {

constexpr u32 kListedNaturals = 256;
constexpr std::size_t kMostRecursiveValues = 1024;  // Of a sort that its equations keep finite.

std::string too_many_values(std::size_t limit) {
  return fmt::format("it has more than {} values", limit);
}

}  // namespace

void for_each_combination(const std::vector<const std::vector<u32>*>& lists,
                          const std::function<void(const std::vector<u32>&)>& see) {
  if (std::ranges::any_of(lists, [](const std::vector<u32>* list) { return list->empty(); }))
    return;
  std::vector<std::size_t> places(lists.size());
  std::vector<u32> items(lists.size());
  for (;;) {
    for (std::size_t i = 0; i < lists.size(); ++i) items[i] = (*lists[i])[places[i]];
    see(items);
    std::size_t wheel = 0;
    for (; wheel < lists.size() && ++places[wheel] == lists[wheel]->size(); ++wheel)
      places[wheel] = 0;
    if (wheel == lists.size()) return;
  }
}

u32 Domains::domain_of(const Variable& variable, const Frame& frame) {
  std::vector<u32> test{variable.site};
  for (const u32 index : program_.sites[variable.site].reads) test.push_back(frame[index]);
  return domains_.intern({tests_.intern(test)});
}

u32 Domains::intersect(u32 domain, u32 other) {
  std::vector<u32> tests;
  std::ranges::set_union(domains_[domain], domains_[other], std::back_inserter(tests));
  return domains_.intern(tests);
}

const Place& Domains::place_of(u32 domain) const {
  return site_of(domains_[domain][0]).variable->sort_name.place;
}

// A value on which a test fails to compute stays, so that the whole condition raises the error.
bool Domains::passes(u32 test, Value value) try {
  const Site& site = site_of(test);
  if (site.tests.empty()) return true;
  Frame frame(site.owner->frame_size);
  for (std::size_t i = 0; i < site.reads.size(); ++i) frame[site.reads[i]] = tests_[test][i + 1];
  frame[site.variable->index] = value;
  return std::ranges::all_of(
      site.tests, [&](const Expression* conjunct) { return rewriter_.holds(*conjunct, frame); });
} catch (const InputError&) {
  return true;
}

const std::vector<Value>& Domains::values_in(u32 domain) {
  if (const auto known = values_.find(domain); known != values_.end()) return known->second;
  const Tuples::Tuple tests = domains_[domain];
  const Site& site = site_of(tests[0]);
  const u32 sort = site.variable->sort;
  const Listing& listing = list(sort);
  const Place& place = place_of(domain);
  if (!listing.obstacle.empty()) {
    place.fail(fmt::format("nothing gives this a value, and the sort {} cannot be enumerated: {}",
                           algebra_.name_of(sort), listing.obstacle));
  }
  std::vector<Value> values;
  std::ranges::copy_if(listing.values, std::back_inserter(values), [&](Value value) {
    return std::ranges::all_of(tests, [&](u32 test) { return passes(test, value); });
  });
  const auto may_bound = [this](u32 test) {
    return site_of(test).has_condition && site_of(test).tests.empty();
  };
  if (const auto last = last_naturals_.find(sort);
      last != last_naturals_.end() && std::ranges::binary_search(values, last->second) &&
      std::ranges::none_of(tests, may_bound) && warned_.insert(&site).second) {
    context_.warn(*place.source, place.begin,
                  fmt::format("where nothing gives this a value, only 0 to {} are tried",
                              kListedNaturals - 1));
  }
  return values_[domain] = std::move(values);
}

bool Domains::is_listed(u32 sort, Value value) {
  return std::ranges::binary_search(list(sort).values, value);
}

const Domains::Listing& Domains::list(u32 sort) {
  const auto [entry, is_new] = listings_.try_emplace(
      sort, Listing{{}, fmt::format("the sort {} is recursive", algebra_.name_of(sort))});
  Listing& listing = entry->second;
  if (!is_new || stack_is_low()) return listing;
  try {
    listing = find_values(sort);
  } catch (const InputError& error) {
    listing.obstacle = error.what();
  }
  std::ranges::sort(listing.values);
  return listing;
}

// A specification may spell out the natural numbers in place of the library.
bool Domains::is_natural(u32 sort, const std::vector<u32>& constructors) const {
  const auto has = [&](const std::vector<u32>& arguments) {
    return std::ranges::any_of(constructors, [&](u32 number) {
      const Operation& operation = algebra_.operations[number];
      return operation.arguments == arguments && operation.equations.empty();
    });
  };
  return algebra_.name_of(sort) == "NAT" && constructors.size() == 2 && has({}) && has({sort});
}

Domains::Listing Domains::find_values(u32 sort) {
  const SortDeclaration& declaration = algebra_.sorts[sort];
  if (declaration.kind == SortDeclaration::kBoolean)
    return {{rewriter_.truth(sort, false), rewriter_.truth(sort, true)}};
  if (std::optional<Listing> own = iterate(sort)) return std::move(*own);
  std::vector<u32> constructors;
  for (u32 number = 0; number < algebra_.operations.size(); ++number) {
    const Operation& operation = algebra_.operations[number];
    if (operation.is_constructor && operation.result == sort) constructors.push_back(number);
  }
  std::vector<Value> values;
  if (declaration.kind == SortDeclaration::kNatural) {
    while (values.size() < kListedNaturals)
      values.push_back(Rewriter::natural(static_cast<u32>(values.size())));
  } else if (is_natural(sort, constructors)) {
    std::ranges::sort(constructors, {},
                      [this](u32 number) { return algebra_.operations[number].arguments; });
    for (std::vector<u32> call{constructors[0]}; values.size() < kListedNaturals;
         call = {constructors[1], values.back()}) {
      values.push_back(rewriter_.rewrite(call, declaration.name.place).value_or(0));
    }
  } else {
    return construct(sort, constructors);
  }
  last_naturals_[sort] = values.back();
  return {values};
}

// "iteratedby FIRST and NEXT" may name operations. Otherwise it names macros in C, which list all
// values unless someone has written them.
std::optional<Domains::Listing> Domains::iterate(u32 sort) {
  const SortDeclaration& declaration = algebra_.sorts[sort];
  const std::vector<std::string>& names = declaration.notes.iterated_by;
  if (names.empty()) return std::nullopt;
  const auto find = [&](const std::string& name, const std::vector<u32>& arguments) {
    const auto found = std::ranges::find_if(algebra_.operations, [&](const Operation& operation) {
      return (operation.name() == name || operation.declaration.notes.implemented_by == name) &&
             operation.result == sort && operation.arguments == arguments &&
             operation.builtin() == Builtin::kNone;
    });
    return static_cast<u32>(found - algebra_.operations.begin());
  };
  const u32 first = find(names.front(), {});
  const u32 next = find(names.back(), {sort});
  if (std::max(first, next) == algebra_.operations.size()) {
    std::filesystem::path macros = program_.specification.sources.front().path();
    std::error_code unknown;
    if (!declaration.notes.is_external && !exists(macros.replace_extension(".t"), unknown))
      return std::nullopt;
    return Listing{{},
                   "its iterator is written in C; 'iteratedby' may name two operations instead"};
  }
  std::set<Value> seen;
  for (std::vector<u32> call{first}; seen.size() <= limits::kScriptMembers;) {
    const std::optional<Value> value = rewriter_.rewrite(call, declaration.name.place);
    if (!value || !seen.insert(*value).second) return Listing{{seen.begin(), seen.end()}};
    call = {next, *value};
  }
  return Listing{{}, too_many_values(limits::kScriptMembers)};
}

Domains::Listing Domains::construct(u32 sort, const std::vector<u32>& constructors) {
  if (constructors.empty())
    return {{}, fmt::format("the sort {} has no constructors", algebra_.name_of(sort))};
  const auto any = [&](const auto& test) {
    return std::ranges::any_of(constructors,
                               [&](u32 number) { return test(algebra_.operations[number]); });
  };
  const bool is_recursive = any([&](const Operation& operation) {
    return std::ranges::count(operation.arguments, sort) != 0;
  });
  const bool has_equations =
      any([](const Operation& operation) { return !operation.equations.empty(); });
  const std::size_t limit = is_recursive ? kMostRecursiveValues : limits::kScriptMembers;
  for (std::vector<Value> values;;) {
    std::vector<Value> more;
    for (const u32 constructor : constructors) {
      std::vector<const std::vector<u32>*> lists;
      auto count = 1.0;
      for (const u32 argument : algebra_.operations[constructor].arguments) {
        const bool is_own = argument == sort && has_equations;
        if (!is_own && !list(argument).obstacle.empty()) return list(argument);
        count *= static_cast<double>(
            lists.emplace_back(is_own ? &values : &list(argument).values)->size());
      }
      if (count + static_cast<double>(more.size()) > limits::kScriptMembers)
        return {{}, too_many_values(limit)};
      for_each_combination(lists, [&](std::vector<u32> call) {
        call.insert(call.begin(), constructor);
        more.push_back(rewriter_.rewrite(call, algebra_.sorts[sort].name.place).value_or(0));
      });
      context_.poll();
    }
    sort_and_drop_repeats(more);
    if (more.size() > limit) return {{}, too_many_values(limit)};
    if (!is_recursive || more == values) return {more};
    values = std::move(more);
  }
}

}  // namespace statewave::lotos
