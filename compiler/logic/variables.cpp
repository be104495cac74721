#include "compiler/logic/variables.hpp"

#include <algorithm>
#include <cctype>

#include "compiler/syntax/lexer.hpp"

namespace statewave::logic {
namespace {

using Variables = std::set<std::string>;

bool is_name_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

Variables variables_among(const std::vector<Pattern::Field>& fields) {
  Variables found;
  for (const Pattern::Field& field : fields) {
    if (field.kind == Pattern::Field::kVariable) found.insert(field.text);
  }
  return found;
}

class VariableResolver {
 public:
  explicit VariableResolver(Pattern& pattern) : pattern_(pattern) {
    for (const Pattern::Item& item : pattern.items) declared_.merge(variables_among(item.fields));
    for (const Pattern::Range& range : pattern.ranges) {
      declared_.insert(range.variable);
      bound_.insert(range.variable);
    }
    pattern.shared = bound_;
  }

  void run() {
    const Pattern::Shape& shape = pattern_.shape;
    Variables seen;
    for (const auto* sequence : {&shape.opening, &shape.subject, &shape.object, &shape.closing}) {
      for (const Pattern::Choice& choice : sequence->choices) note_shared(choice, seen);
    }
    add_sources(shape.opening);
    add_sources(shape.subject);
    if (shape.must_close) add_sources(shape.closing);
    for (const Pattern::Item& item : pattern_.items) refuse_unbound(item);
  }

 private:
  [[nodiscard]] Variables used_by(const Pattern::Item& item) const {
    Variables used = variables_among(item.fields);
    for (const Pattern::Condition& condition : item.conditions) {
      used.merge(variables_among(condition.operands));
      for (const std::string_view name : names_in(condition.predicate)) {
        if (name.starts_with('?') || declared_.contains(std::string(name))) used.emplace(name);
      }
    }
    return used;
  }

  void note_shared(const Pattern::Choice& choice, Variables& seen) {
    Variables used;
    for (const auto* item : items_of(pattern_, choice.events | choice.states))
      used.merge(used_by(*item));
    for (const std::string& variable : used) {
      if (!seen.insert(variable).second) pattern_.shared.insert(variable);
    }
  }

  // Every violation has these events, so other values than theirs need not be tried.
  void add_sources(const Pattern::Sequence& sequence) {
    for (const Pattern::Choice& choice : sequence.choices) {
      if (choice.is_negated || choice.states != 0) continue;
      Variables given = pattern_.shared;
      for (const Pattern::Item* item : items_of(pattern_, choice.events)) {
        const Variables own = variables_among(item->fields);
        std::erase_if(
            given, [&](const auto& name) { return !own.contains(name) || bound_.contains(name); });
      }
      bound_.insert(given.begin(), given.end());
      if (!given.empty()) pattern_.sources.emplace_back(choice.events, std::move(given));
    }
  }

  void refuse_unbound(const Pattern::Item& item) const {
    const Variables own = variables_among(item.fields);
    for (const std::string& name : used_by(item)) {
      if ((pattern_.shared.contains(name) ? bound_ : own).contains(name)) continue;
      item.place.fail("the trigger gives the variable " + in_quotes(name) +
                      " no value; name its values with 'for each', or put a value in quotes");
    }
  }

  Pattern& pattern_;
  Variables declared_;
  Variables bound_;
};

bool matches(const Pattern::Field& field, std::string_view value, Binding& binding) {
  switch (field.kind) {
    case Pattern::Field::kWildcards:
      return matches_wildcards(field.text, value);
    case Pattern::Field::kExact:  // A string of the model needs no second pair of quotes.
      return value == field.text || value == '"' + field.text + '"';
    case Pattern::Field::kVariable:
      return binding.try_emplace(field.text, value).first->second == value;
    default:
      return true;
  }
}

}  // namespace

void resolve_variables(Pattern& pattern) {
  VariableResolver(pattern).run();
}

std::optional<Binding> unify(const Pattern::Item& item, const EventParts& event, Binding binding) {
  if (event.fields.size() < item.fields.size() || !matches(item.name, event.name, binding)) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < item.fields.size(); ++i) {
    if (!matches(item.fields[i], event.fields[i], binding)) return std::nullopt;
  }
  return binding;
}

bool holds(const Pattern::Condition& condition, const Binding& binding) {
  Binding all = binding;
  const std::string& value = binding.at(condition.operands[0].text);
  return condition.is_negated !=
         std::any_of(condition.operands.begin() + 1, condition.operands.end(),
                     [&](const Pattern::Field& field) { return matches(field, value, all); });
}

std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < text.size();) {
    std::size_t end = i + 1;
    if (text[i] == '"') {
      end = end_of_string(text, i) + 1;
    } else if (text[i] == '?' || is_name_letter(text[i])) {
      while (end < text.size() && is_name_letter(text[end])) ++end;
      // What follows a quote is the field of a record.
      if (i == 0 || text[i - 1] != '\'') names.push_back(text.substr(i, end - i));
    }
    i = end;
  }
  return names;
}

std::string fill_in(std::string_view text, const Binding& binding) {
  std::string filled;
  std::size_t copied = 0;
  for (const std::string_view name : names_in(text)) {
    const auto found = binding.find(name);
    if (found == binding.end()) continue;
    const std::string& value = found->second;
    const auto start = static_cast<std::size_t>(name.data() - text.data());
    filled += text.substr(copied, start - copied);
    filled += std::ranges::all_of(value, is_name_letter) ? value : '(' + value + ')';
    copied = start + name.size();
  }
  return filled.append(text.substr(copied));
}

std::vector<const Pattern::Item*> items_of(const Pattern& pattern, u64 mask) {
  std::vector<const Pattern::Item*> items;
  for (std::size_t i = 0; i < pattern.items.size(); ++i) {
    if ((mask >> i & 1) != 0) items.push_back(&pattern.items[i]);
  }
  return items;
}

}  // namespace statewave::logic
