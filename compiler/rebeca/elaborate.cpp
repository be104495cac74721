#include "compiler/rebeca/elaborate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/rebeca/coder.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::rebeca {
namespace {

class Elaborator {
 public:
  Elaborator(const Source& source, ReadContext& context, Program& program)
      : program_(program),
        context_(context),
        bench_{program, context},
        source_(program.sources.emplace_back(source)),
        text_(parse_model(source_)),
        progress_(text_.classes.size()) {}

  void run() {
    program_.signatures.emplace_back();  // That of queries.
    for (const ClassText& text : text_.classes) {
      if (!program_.class_numbers.emplace(text.name.text, program_.classes.size()).second)
        text.name.place.fail("there is another class " + in_quotes(text.name.text));
      program_.classes.push_back({text.name.text, text.is_abstract});
    }
    define_constants();
    for (u32 number = 0; number < text_.classes.size(); ++number) declare_class(number, 0);
    for (const auto& [owner, method, text] : bodies_) {
      context_.poll();
      Coder(bench_, Coder::kMethod).compile_method(owner, method, *text);
    }
    for (const RebecText& text : text_.rebecs) declare_rebec(text);
    const bool has_constructors = std::ranges::any_of(
        program_.classes, [](const Class& made) { return !made.constructors.empty(); });
    for (u32 number = 0; number < text_.rebecs.size(); ++number) bind(number, has_constructors);
    choose_semantics();
  }

 private:
  enum Progress : u8 { kUnseen, kOpen, kDeclared };

  struct Body {
    u32 owner;
    u32 method;
    const MethodText* text;
  };

  void define_constants() {
    std::map<std::string_view, std::string_view> given;
    for (const auto& [name, value] : context_.settings.defines) given[name] = value;
    for (const Node& constant : text_.constants) {
      const Type type = Coder::type_named(bench_, constant[0]);
      Node value = constant[1];
      if (const auto entry = given.extract(constant.text)) {
        value = parse_expression(
            program_.sources.emplace_back("--define", std::string(entry.mapped())));
      }
      if (!value)
        constant.place.fail(in_quotes(constant.text) + " has no value; --define gives one");
      const std::vector<Cell> cells = Coder(bench_, Coder::kConstant).compute(value, type);
      program_.constant_names.add(constant, type);
      program_.constants.insert(program_.constants.end(), cells.begin(), cells.end());
    }
    if (!given.empty())
      source_.fail(0,
                   "--define: the model has no 'env' constant " + in_quotes(given.begin()->first));
  }

  u32 class_named(const Node& name) {
    const Type type = Coder::type_named(bench_, name);
    if (type.of_class == kNobody) name.place.fail(in_quotes(name.text) + " is no class");
    return type.of_class;
  }

  u32 declare_base(const Node& name, bool is_interface, u32 depth) {
    const u32 base = class_named(name);
    if (text_.classes[base].is_interface != is_interface) {
      name.place.fail(in_quotes(name.text) +
                      (is_interface ? " is no interface" : " is an interface; use 'implements'"));
    }
    if (progress_[base] == kOpen) name.place.fail(in_quotes(name.text) + " inherits from itself");
    if (depth < limits::kNesting) declare_class(base, depth + 1);
    if (depth == limits::kNesting || program_.classes[base].kinds.size() > limits::kNesting)
      name.place.fail(fmt::format("this inherits from more than {} others", limits::kNesting));
    return base;
  }

  void declare_class(u32 number, u32 depth) {
    if (progress_[number] != kUnseen) return;
    progress_[number] = kOpen;
    context_.poll();
    const ClassText& text = text_.classes[number];
    Class& made = program_.classes[number];
    std::set<u32> kinds{number};
    if (text.parent) {
      made.parent = declare_base(text.parent, false, depth);
      const Class& parent = program_.classes[made.parent];
      made.known = parent.known;
      made.variables = parent.variables;
      made.methods = parent.methods;
      kinds.insert(parent.kinds.begin(), parent.kinds.end());
    }
    for (const Node& name : text.interfaces) {
      const Class& base = program_.classes[declare_base(name, true, depth)];
      for (const auto& [signature, method] : base.methods) {
        confirm_alike(name.place, made.methods.emplace(signature, method).first->second, method);
      }
      kinds.insert(base.kinds.begin(), base.kinds.end());
    }
    made.kinds.assign(kinds.begin(), kinds.end());
    if (text.bound) {
      const Cell bound = Coder::constant_integer(bench_, text.bound);
      if (bound < 0 || bound > limits::kQueueBound)
        text.bound.place.fail(fmt::format("a queue must have 0 to {} slots", limits::kQueueBound));
      made.bound = static_cast<u32>(bound);
    }
    declare_fields(text, made);
    const auto first_own = static_cast<u32>(program_.methods.size());
    for (const MethodText& method : text.methods) declare_method(number, method, first_own);
    for (const auto& [signature, method] : made.methods) {
      if (made.is_abstract || !program_.methods[method].is_abstract) continue;
      text.name.place.fail(fmt::format("'{}' must define '{}', or be abstract", made.name,
                                       program_.signatures[signature].name));
    }
    progress_[number] = kDeclared;
  }

  Type type_of_field(const Node& field) {
    if (field[1])
      field[1].place.fail("only a local variable or a constant can be given a value here");
    return Coder::type_named(bench_, field[0]);
  }

  void declare_fields(const ClassText& text, Class& made) {
    for (const Node& field : text.known) {
      if (made.variables.find(field.text) != nullptr)
        field.place.fail(in_quotes(field.text) + " is declared twice");
      if (!made.known.add(field, type_of_field(field)).type.is_rebec())
        field[0].place.fail("a known rebec must be of a class");
    }
    for (const Node& field : text.variables) {
      if (made.known.find(field.text) != nullptr)
        field.place.fail(in_quotes(field.text) + " is declared twice");
      made.variables.add(field, type_of_field(field));
    }
  }

  u32 number_signature(const MethodText& text) {
    Signature made{text.name.text};
    Record parameters;
    for (const Node& parameter : text.parameters)
      made.parameters.push_back(parameters.add(parameter, type_of_field(parameter)).type);
    made.cells = parameters.cells();
    for (auto [entry, end] = program_.signatures_by_name.equal_range(made.name); entry != end;
         ++entry) {
      if (program_.signatures[entry->second].parameters == made.parameters) return entry->second;
    }
    program_.signatures_by_name.emplace(made.name, program_.signatures.size());
    program_.signatures.push_back(std::move(made));
    return static_cast<u32>(program_.signatures.size() - 1);
  }

  Cell priority_of(const Node& number) {
    if (!number) return kLastPriority;
    if (!first_priority_) first_priority_ = number.place;
    return Coder::constant_integer(bench_, number);
  }

  void confirm_alike(const Place& place, u32 first, u32 second) const {
    const Method& one = program_.methods[first];
    const Method& other = program_.methods[second];
    if (one.role == other.role && one.result == other.result) return;
    place.fail(fmt::format("'{}' differs in its kind or its type from the one at {}",
                           program_.signatures[one.signature].name, other.place.line()));
  }

  void declare_method(u32 owner, const MethodText& text, u32 first_own) {
    const auto number = static_cast<u32>(program_.methods.size());
    const bool has_result = text.result && !text.result.is(Node::kName, "void");
    const u32 signature = number_signature(text);
    program_.methods.push_back({text.role, text.name.place, signature,
                                has_result ? Coder::type_named(bench_, text.result) : Type(),
                                !text.body, priority_of(text.priorities.local),
                                priority_of(text.priorities.global)});
    if (text.body) bodies_.push_back({owner, number, &text});
    Class& made = program_.classes[owner];
    bool is_repeated = false;
    if (text.role == Role::kConstructor) {
      is_repeated = std::ranges::any_of(made.constructors, [&](u32 other) {
        return program_.methods[other].signature == signature;
      });
      made.constructors.push_back(number);
    } else if (const auto [entry, is_new] = made.methods.emplace(signature, number); !is_new) {
      is_repeated = entry->second >= first_own;
      if (!is_repeated)
        confirm_alike(text.name.place, number, std::exchange(entry->second, number));
    }
    if (is_repeated) text.name.place.fail(in_quotes(text.name.text) + " is declared twice");
  }

  void declare_rebec(const RebecText& text) {
    const Place& place = text.name.place;
    const u32 of_class = class_named(text.type);
    const Class& made = program_.classes[of_class];
    if (made.is_abstract)
      text.type.place.fail(in_quotes(made.name) + " is abstract, and has no rebecs");
    if (!program_.rebec_numbers.emplace(text.name.text, program_.rebecs.size()).second)
      place.fail("there is another rebec " + in_quotes(text.name.text));
    if (program_.rebecs.size() == limits::kRebecs)
      place.fail(fmt::format("there are more than {} rebecs", limits::kRebecs));
    program_.rebecs.push_back({text.name.text, place, of_class, program_.state_cells, 0,
                               priority_of(text.priorities.local)});
    program_.state_cells += made.variables.cells();
    if (program_.state_cells > limits::kRebecValues)
      place.fail(fmt::format("the rebecs have more than {} values", limits::kRebecValues));
  }

  // In a model without constructors, the arguments are those of the message "initial".
  void bind(u32 number, bool has_constructors) {
    const RebecText& text = text_.rebecs[number];
    Rebec& rebec = program_.rebecs[number];
    const Class& made = program_.class_of(number);
    const std::vector<Variable>& known = made.known.list();
    if (known.size() != text.bindings.size()) {
      rebec.place.fail(fmt::format("'{}' has {} known rebecs, and is given {}", made.name,
                                   known.size(), text.bindings.size()));
    }
    rebec.first_known = static_cast<u32>(program_.constants.size());
    for (std::size_t i = 0; i < known.size(); ++i) {
      program_.constants.push_back(
          Coder(bench_, Coder::kMain).compute(text.bindings[i], known[i].type).front());
    }
    std::vector<u32> starts = made.constructors;
    for (const auto& [signature, method] : made.methods) {
      if (has_constructors || program_.signatures[signature].name != "initial") continue;
      if (program_.methods[method].role == Role::kServer) starts.push_back(method);
    }
    if (!starts.empty() || !text.arguments.empty()) {
      std::tie(rebec.start, rebec.arguments) =
          Coder(bench_, Coder::kMain).compute_call(text.type, text.arguments, starts);
    }
    if (starts.empty() && made.parent != kNobody &&
        !program_.classes[made.parent].constructors.empty())
      context_.warn(source_, rebec.place.begin, in_quotes(made.name) + " inherits no constructor");
  }

  void choose_semantics() {
    const std::string name =
        context_.settings.semantics.value_or(bench_.uses_time ? "tts" : "core");
    if (name != "core" && name != "tts" && name != "ftts")
      source_.fail(0, "the semantics must be core, tts or ftts");
    program_.semantics = name == "core"  ? Semantics::kCore
                         : name == "tts" ? Semantics::kFineGrained
                                         : Semantics::kFloating;
    if (first_priority_ && name == "core") {
      context_.warn(source_, first_priority_->begin,
                    "Core Rebeca ignores priorities; --semantics tts obeys them");
    }
    if (program_.rebecs.empty()) text_.main.fail("'main' declares no rebec");
  }

  Program& program_;
  ReadContext& context_;
  Workbench bench_;
  const Source& source_;
  ModelText text_;
  std::vector<Progress> progress_;  // By class.
  std::vector<Body> bodies_;
  std::optional<Place> first_priority_;
};

}  // namespace

void elaborate(const Source& source, ReadContext& context, Program& program) {
  Elaborator(source, context, program).run();
}

}  // namespace statewave::rebeca
