#include "compiler/b/guide/states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/b/values/value.hpp"

namespace statewave::b::guide {

States::States(Script script) : script_(std::move(script)) {
  for (const Definition& definition : script_.definitions) {
    Numbers variables = definition.parameters;
    std::erase_if(variables, [this](u32 variable) { return !script_.is_live[variable]; });
    bodies_.push_back(definition.body ? lower(*definition.body, variables) : add_term({}));
  }
  for (u32 i = 0; i < bodies_.size(); ++i) {
    const Definition& definition = script_.definitions[i];
    if (definition.body && std::ranges::none_of(definition.parameters, [this](u32 variable) {
          return script_.is_live[variable];
        })) {
      names_.emplace(add_state(bodies_[i]), definition.name);
    }
  }
}

u64 States::Hash::operator()(const Process& term) const {
  u64 hash = mix_hash(1, u64{term.name} << 8 | term.kind);
  for (const Field field : term.fields) hash = mix_hash(hash, u64{field.number} << 8 | field.kind);
  for (const u32 part : term.parts) hash = mix_hash(hash, part);
  return hash;
}

u32 States::add_datum(const Datum& datum) {
  const u32 number = texts_.intern({show(datum.type, datum.value), datum.type});
  if (number == data_.size()) data_.push_back({datum.type, copy(arena_, datum.type, datum.value)});
  return number;
}

u32 States::add_term(Process term) {
  if (term.kind != Process::kChoice) return terms_.intern(term);
  std::set<u32> parts;
  for (const u32 part : term.parts) {
    const bool is_choice = terms_[part].kind == Process::kChoice;
    if (is_choice) parts.insert(terms_[part].parts.begin(), terms_[part].parts.end());
    if (!is_choice) parts.insert(part);
  }
  term.parts.assign(parts.begin(), parts.end());
  return parts.size() == 1 ? term.parts[0] : terms_.intern(term);
}

u32 States::lower(u32 process, Numbers& variables) {
  const Process& text = script_.processes[process];
  const std::size_t outer = variables.size();
  Process term{text.kind, text.name};
  for (std::size_t i = 0; i < text.fields.size(); ++i) {
    Field field = text.fields[i];
    if (text.kind == Process::kCall &&
        !script_.is_live[script_.definitions[text.name].parameters[i]]) {
      continue;
    }
    if (field.kind == Field::kDatum) field.number = add_datum(script_.data[field.number]);
    if (field.kind == Field::kVariable) {
      field.number =
          static_cast<u32>(variables.end() - std::ranges::find(variables, field.number) - 1);
    }
    if (field.kind == Field::kInput) {
      if (script_.is_live[field.number]) variables.push_back(field.number);
      field = {script_.is_live[field.number] ? Field::kInput : Field::kAny};
    }
    term.fields.push_back(field);
  }
  for (const u32 part : text.parts) term.parts.push_back(lower(part, variables));
  variables.resize(outer);
  return add_term(std::move(term));
}

u32 States::substitute(u32 term, const Numbers& values, u32 depth) {
  if (values.empty()) return term;
  Process changed = terms_[term];
  for (Field& field : changed.fields) {
    if (field.kind == Field::kInput) ++depth;
    if (field.kind == Field::kVariable && field.number >= depth) {
      field = {Field::kDatum, values[values.size() - 1 - (field.number - depth)]};
    }
  }
  for (u32& part : changed.parts) part = substitute(part, values, depth);
  return add_term(std::move(changed));
}

u32 States::add_state(u32 term) {
  std::set<u32> seen;
  Numbers prefixes;
  for (Numbers open{term}; !open.empty();) {
    const u32 number = open.back();
    open.pop_back();
    if (!seen.insert(number).second) continue;
    const Process& process = terms_[number];
    if (process.kind == Process::kPrefix) prefixes.push_back(number);
    if (process.kind == Process::kChoice) append(open, process.parts);
    if (process.kind != Process::kCall) continue;
    Numbers values;
    for (const Field field : process.fields) values.push_back(field.number);
    open.push_back(substitute(bodies_[process.name], values, 0));
  }
  std::ranges::sort(prefixes);
  return states_.intern(prefixes);
}

// Gives the inputs.
std::optional<States::Numbers> States::match(const Process& prefix, u32 channel,
                                             std::span<const Datum> fields) {
  if (prefix.name != channel) return std::nullopt;
  Numbers inputs;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto [kind, number] = prefix.fields[i];
    if (kind == Field::kInput) inputs.push_back(add_datum(fields[i]));
    if (kind != Field::kDatum && kind != Field::kVariable) continue;
    const Datum& asked = data_[kind == Field::kDatum ? number : inputs[inputs.size() - 1 - number]];
    if (asked.type != fields[i].type || !equal(asked.type, asked.value, fields[i].value)) {
      return std::nullopt;
    }
  }
  return inputs;
}

std::vector<std::optional<Datum>> States::asks(u32 state, u32 channel, std::size_t field) {
  std::vector<std::optional<Datum>> asked;
  for (const u32 prefix : states_[state]) {
    if (terms_[prefix].name != channel) continue;
    const auto [kind, number] = terms_[prefix].fields[field];
    asked.push_back(kind == Field::kDatum ? std::optional(data_[number]) : std::nullopt);
  }
  return asked;
}

bool States::admits(u32 state, u32 channel, std::span<const Datum> fields) {
  return std::ranges::any_of(states_[state], [&](u32 prefix) {
    return match(terms_[prefix], channel, fields).has_value();
  });
}

std::vector<u32> States::after(u32 state, u32 channel, std::span<const Datum> fields) {
  Numbers next;
  for (const u32 prefix : states_[state]) {
    if (const std::optional<Numbers> inputs = match(terms_[prefix], channel, fields)) {
      next.push_back(add_state(substitute(terms_[prefix].parts[0], *inputs, 0)));
    }
  }
  return next;
}

std::vector<std::pair<u32, u32>> States::own_steps(u32 state) {
  std::vector<std::pair<u32, u32>> steps;
  for (const u32 prefix : states_[state]) {
    const Process& term = terms_[prefix];
    if (term.name < script_.operations) continue;
    u32 depth = 0;
    steps.emplace_back(events_.intern(script_.channels[term.name] + show_fields(term, depth)),
                       add_state(term.parts[0]));
  }
  return steps;
}

std::string States::show_fields(const Process& term, u32& depth) const {
  std::string text;
  for (const auto [kind, number] : term.fields) {
    if (kind == Field::kAny) text += "?_";
    if (kind == Field::kInput) text += fmt::format("?x{}", ++depth);
    if (kind == Field::kAny || kind == Field::kInput) continue;
    text += term.kind == Process::kPrefix ? '.' : text.empty() ? '(' : ',';
    text += kind == Field::kDatum ? texts_[number].first : fmt::format("x{}", depth - number);
  }
  return term.kind == Process::kCall && !text.empty() ? text + ')' : text;
}

std::string States::show_choice(Tuples::Tuple terms, u32 depth) const {
  std::vector<std::string> texts;
  for (const u32 term : terms) texts.push_back(show_term(term, depth));
  std::ranges::sort(texts);
  return texts.empty() ? "STOP" : fmt::format("{}", fmt::join(texts, " [] "));
}

std::string States::show_term(u32 term, u32 depth) const {
  const Process& process = terms_[term];
  if (process.kind == Process::kChoice) {
    return process.parts.empty() ? "STOP" : "(" + show_choice(process.parts, depth) + ")";
  }
  const std::string fields = show_fields(process, depth);
  if (process.kind == Process::kCall) return script_.definitions[process.name].name + fields;
  return script_.channels[process.name] + fields + " -> " + show_term(process.parts[0], depth);
}

std::string States::show_state(u32 state) {
  const auto named = names_.find(state);
  return named != names_.end() ? named->second : show_choice(states_[state], 0);
}

std::string States::show_event(u32 event) {
  return events_[event];
}

}  // namespace statewave::b::guide
