#include "compiler/b/flat/observer.hpp"

#include <algorithm>
#include <charconv>

#include "compiler/b/code/compiler.hpp"
#include "compiler/b/files.hpp"
#include "compiler/b/typer.hpp"

namespace statewave::b {
namespace {

class MachineObserver final : public Observer {
 public:
  MachineObserver(Model& model, const Store& store, ReadContext& context)
      : model_(model), store_(store), context_(context), surroundings_{model.scope} {}

  Predicate compile(const std::string& predicate) override {
    return as_bad_formula([&] { return compile_node(read(predicate, true)); });
  }

  std::vector<std::string> list_members(const std::string& set,
                                        std::span<const Valuation> states) override {
    return as_bad_formula([&] {
      const Node& node = read(set, false);
      Compiler compiler(model_, store_, context_);
      const Code code = compiler.value(node);
      Frame& frame = compiler.frame();
      std::set<std::string> texts;
      for (const Valuation& state : states) {
        frame.enter(&state);
        for_members(node.type, code(frame),
                    [&](Value member) { texts.insert(show(node.type->left, member)); });
        if (compiler.facts(node).closed()) break;
      }
      return std::vector(texts.begin(), texts.end());
    });
  }

  [[nodiscard]] bool is_value(std::string_view name) const override {
    const auto found = model_.scope.find(name);
    return found != model_.scope.end() && found->second->kind == Symbol::kFixed &&
           found->second->type->kind == Type::kCarrier;
  }

 private:
  template <class Work>
  static std::invoke_result_t<Work> as_bad_formula(const Work& work) try {
    return work();
  } catch (const InputError& error) {
    throw BadFormula(error.what());
  } catch (const Undefined& undefined) {
    throw BadFormula(in_quotes(undefined.node->place.text()) +
                     " is undefined: " + undefined.reason);
  } catch (const GiveUp& obstacle) {
    throw BadFormula(obstacle.reason);
  }

  const Node& read(const std::string& text, bool is_predicate) {
    const Source source("the formula", text);
    for (const Word& word : read_words(source)) {
      if (word.kind == Token::kIdentifier) declare_deferred_member(word.text);
    }
    const Node& written = *Files(model_, context_).formula(source, *model_.main);
    Types& types = model_.types;
    types.reopen();
    Typer typer(model_, model_.minint, model_.maxint);
    typer.enter(surroundings_);
    const Node* node =
        typer.typed(written, is_predicate ? types.predicate() : types.set(types.unknown()));
    typer.finish();
    types.settle(model_.tree);
    return *node;
  }

  // Traces call the members of a deferred set S "S1", "S2" and so on.
  void declare_deferred_member(std::string_view name) {
    if (surroundings_.names.contains(name)) return;
    for (std::size_t split = name.find_last_not_of("0123456789") + 1; split < name.size();
         ++split) {
      const auto set = model_.scope.find(name.substr(0, split));
      const Node* whole = set != model_.scope.end() ? set->second->meaning : nullptr;
      if (whole == nullptr || whole->op != Op::kWhole) continue;
      const Type* type = whole->type->left;
      u64 number = 0;
      std::from_chars(name.data() + split, name.data() + name.size(), number);
      if (type->kind != Type::kCarrier || !type->elements.empty() || number - 1 >= type->count)
        continue;
      const Node* value =
          model_.tree.make(Op::kValue, model_.place, type, {}, static_cast<i64>(number - 1));
      surroundings_.names.emplace(name, model_.tree.add(Symbol{Symbol::kFixed, std::string(name),
                                                               model_.place, type, 0, value}));
      return;
    }
  }

  Predicate compile_node(const Node& node) {
    const auto compiler = std::make_shared<Compiler>(model_, store_, context_);
    Predicate made;
    for (const Symbol* symbol : compiler->facts(node).free) {
      const Storage* storage = store_.find(symbol);
      if (storage == nullptr)
        throw BadFormula(in_quotes(symbol->name) + " is no part of the state");
      for (u32 slot = storage->first; slot < storage->end(); ++slot) made.slots.push_back(slot);
    }
    made.holds = [compiler, code = compiler->value(node)](const Valuation& state) {
      Frame& frame = compiler->frame();
      frame.enter(&state);
      return as_bad_formula([&] { return code(frame) != 0; });
    };
    return made;
  }

  Model& model_;
  const Store& store_;
  ReadContext& context_;
  Surroundings surroundings_;
};

}  // namespace

std::shared_ptr<Observer> make_observer(Model& model, const Store& store, ReadContext& context) {
  return std::make_shared<MachineObserver>(model, store, context);
}

std::vector<std::pair<std::string, Place>> list_ltl_assertions(const Model& model,
                                                               ReadContext& context) {
  for (const Definition* definition : model.main->definitions.starting_with("ASSERT_CTL")) {
    const Place& place = definition->name.place;
    context.warn(*place.source, place.begin,
                 "CTL is not checked; state this in LTL or as a pattern");
  }
  std::vector<std::pair<std::string, Place>> found;
  for (const Definition* definition : model.main->definitions.starting_with("ASSERT_LTL")) {
    const Word& word = definition->body.front();
    if (word.kind != Token::kString || definition->body.size() != 2) {
      definition->name.place.fail("an LTL assertion is one string; --no-ltl leaves them out");
    }
    found.emplace_back(definition->name.text,
                       Place{word.place.source, word.place.begin + 1, word.place.end - 1});
  }
  return found;
}

}  // namespace statewave::b
