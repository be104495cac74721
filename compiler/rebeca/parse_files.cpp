// The declarations of a model, and the sections of a property file.
#include <algorithm>

#include "compiler/rebeca/parser.hpp"

namespace statewave::rebeca {
namespace {

class ModelReader {
 public:
  explicit ModelReader(const Source& source) : in_(source, false) {}

  ModelText run() {
    ModelText model;
    for (annotations(); !in_.at("main"); annotations()) {
      if (in_.accept("env")) {
        read_variables(model.constants);
      } else if (in_.at("featurevar") || in_.at("physicalclass") || in_.at("softwareclass")) {
        in_.here().fail(in_quotes(in_.peek().text) + " is not supported");
      } else {
        model.classes.push_back(read_class());
      }
    }
    model.main = in_.here();
    in_.next();
    in_.expect("{");
    while (!in_.accept("}")) model.rebecs.push_back(read_rebec());
    in_.expect_end();
    return model;
  }

 private:
  // The language ignores those that it does not know.
  Priorities annotations() {
    Priorities priorities;
    while (in_.accept("@")) {
      const Node word = in_.name("the name of an annotation");
      std::vector<Node> values = in_.at("(") ? in_.arguments() : std::vector<Node>();
      if (word.text == "feature") word.place.fail("'@feature' is not supported");
      if (word.text != "priority" && word.text != "globalPriority") continue;
      if (values.size() != 1) word.place.fail("a priority needs one number in brackets");
      (word.text == "priority" ? priorities.local : priorities.global) = std::move(values[0]);
    }
    return priorities;
  }

  void read_variables(std::vector<Node>& list) {
    std::ranges::move(in_.variables(in_.type()), std::back_inserter(list));
    in_.expect(";");
  }

  void read_section(std::vector<Node>& list) {
    in_.expect("{");
    while (!in_.accept("}")) {
      annotations();
      if (!in_.accept(";")) read_variables(list);
    }
  }

  ClassText read_class() {
    ClassText text;
    text.is_interface = in_.accept("interface");
    text.is_abstract = text.is_interface || in_.accept("abstract");
    if (!text.is_interface && !in_.accept("reactiveclass"))
      in_.fail_expected("'reactiveclass', 'interface', 'env' or 'main'");
    text.name = in_.name("the name of a class");
    if (!text.is_interface && in_.accept("extends")) text.parent = in_.name("a class");
    if (in_.accept(text.is_interface ? "extends" : "implements")) {
      do text.interfaces.push_back(in_.name("an interface"));
      while (in_.accept(","));
    }
    if (!text.is_interface) {
      if (!in_.accept("(")) in_.fail_expected("the size of the queue, in brackets");
      text.bound = in_.expression();
      in_.expect(")");
    }
    in_.expect("{");
    while (!in_.accept("}")) {
      if (!text.is_interface && in_.accept("knownrebecs")) {
        read_section(text.known);
      } else if (!text.is_interface && in_.accept("statevars")) {
        read_section(text.variables);
      } else {
        text.methods.push_back(read_method(text));
      }
    }
    return text;
  }

  MethodText read_method(const ClassText& owner) {
    MethodText text{.priorities = annotations()};
    const bool is_abstract = in_.accept("abstract") || owner.is_interface;
    if (!in_.accept("msgsrv")) {
      if (in_.peek().kind != Token::kIdentifier) in_.fail_expected("a method or '}'");
      text.result = in_.type();
      text.role = in_.at("(") ? Role::kConstructor : Role::kLocal;
    }
    if (text.role == Role::kConstructor) {
      text.name = std::exchange(text.result, {});
      if (!text.name.is(Node::kName, owner.name.text) || is_abstract)
        text.name.place.fail("a method needs 'msgsrv' or a type before its name");
    } else {
      text.name = in_.name("the name of a method");
    }
    in_.expect("(");
    while (!in_.accept(")")) {
      if (!text.parameters.empty() && !in_.accept(",")) in_.fail_expected("',' or ')'");
      text.parameters.push_back(in_.variable(in_.type()));
    }
    if (is_abstract) {
      in_.expect(";");
    } else {
      text.body = in_.block();
    }
    return text;
  }

  RebecText read_rebec() {
    RebecText text{.priorities = annotations()};
    text.type = in_.name("a class or '}'");
    text.name = in_.name("the name of a rebec");
    text.bindings = in_.arguments();
    in_.expect(":");
    text.arguments = in_.arguments();
    in_.expect(";");
    return text;
  }

  Parser in_;
};

}  // namespace

ModelText parse_model(const Source& source) {
  return ModelReader(source).run();
}

PropertyText parse_properties(const Source& source) {
  Parser in(source, true);
  PropertyText text;
  const auto read_section = [&](std::string_view title, std::string_view sign,
                                std::vector<PropertyText::Entry>& entries) {
    if (!in.accept(title)) return false;
    in.expect("{");
    while (!in.accept("}")) {
      Node name = in.name("a name or '}'");
      in.expect(sign);
      entries.push_back({std::move(name), in.expression()});
      in.expect(";");
    }
    return true;
  };
  in.expect("property");
  in.expect("{");
  while (!in.accept("}")) {
    if (!read_section("define", "=", text.definitions) &&
        !read_section("Assertion", ":", text.assertions) && !read_section("LTL", ":", text.ltl) &&
        !read_section("TCTL", ":", text.tctl)) {
      in.fail_expected("'define', 'Assertion', 'LTL', 'TCTL' or '}'");
    }
  }
  in.expect_end();
  return text;
}

}  // namespace statewave::rebeca
