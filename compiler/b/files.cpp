#include "compiler/b/files.hpp"

#include "compiler/b/parser.hpp"

namespace statewave::b {

const Machine& Files::read(Source source) {
  const auto [entry, is_new] =
      model_.files.try_emplace(weakly_canonical(source.path()), model_.tree, context_);
  Machine& machine = entry->second;
  if (!is_new) return machine;
  const Words words = machine.definitions.extract(*model_.tree.add(std::move(source)));
  for (const auto& [name, value] : context_.settings.defines) {
    if (machine.definitions.replace(name, *model_.tree.add(Source("--define " + name, value)))) {
      defined_.insert(name);
    }
  }
  parse_machine(words, model_.tree, machine);
  return machine;
}

const Machine& Files::named(const Node& name) {
  const std::string stem(name.name.substr(prefix_of(name.name).size()));
  const std::filesystem::path path = context_.find(*name.place.source, name.place.begin,
                                                   {stem + ".mch", stem + ".ref", stem + ".imp"});
  const auto known = model_.files.find(weakly_canonical(path));
  return known != model_.files.end() ? known->second : read(context_.read(path));
}

const Node* Files::formula(const Source& source, const Machine& machine) {
  const std::vector<Word> words = read_words(*model_.tree.add(source));
  return Parser(model_.tree, machine.definitions, words).whole_formula();
}

std::map<std::string, Source> Files::unused_defines() const {
  std::map<std::string, Source> unused;
  for (const auto& [name, value] : context_.settings.defines) {
    if (!defined_.contains(name)) unused.insert_or_assign(name, Source("--define " + name, value));
  }
  return unused;
}

std::string_view prefix_of(std::string_view name) {
  return name.substr(0, name.rfind('.') + 1);
}

}  // namespace statewave::b
