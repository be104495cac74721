#include "compiler/lotos/compile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/lotos/interpreter.hpp"
#include "compiler/process/questions.hpp"

namespace statewave::lotos {

Start load(const Source& source, ReadContext& context) {
  const auto interpreter = std::make_shared<Interpreter>(read_program(source, context), context);
  const Process& whole = interpreter->program().whole();
  std::map<std::string, Source> defined;
  for (const auto& [name, text] : context.settings.defines) {
    const Source value("--define " + name, text);
    const std::string key = capitals(name);
    if (std::ranges::none_of(whole.parameters,
                             [&](const Variable& parameter) { return parameter.name.text == key; }))
      value.fail(0, "the specification has no parameter " + in_quotes(name));
    defined.insert_or_assign(key, value);
  }
  std::vector<Value> arguments;
  for (const Variable& parameter : whole.parameters) {
    const auto found = defined.find(parameter.name.text);
    if (found == defined.end()) {
      parameter.name.place.fail(fmt::format("this parameter needs a value: --define {}=VALUE",
                                            parameter.name.place.text()));
    }
    arguments.push_back(interpreter->evaluate(found->second, parameter.sort));
  }
  return {{interpreter, &interpreter->terms()}, interpreter->start(whole, arguments)};
}

Network compile(const Source& source, ReadContext& context) {
  const Start start = load(source, context);
  return process::compile(start.terms, {.process = start.term});
}

void check_syntax(const Source& source, ReadContext& context) {
  read_program(source, context);
}

std::vector<std::string> evaluate(const Source& source, const Source& formula,
                                  ReadContext& context) {
  constexpr std::size_t kLongest = std::size_t{1} << 24;
  Interpreter interpreter(read_program(source, context), context);
  return {interpreter.rewriter().show(interpreter.evaluate(formula, std::nullopt), kLongest)};
}

}  // namespace statewave::lotos
