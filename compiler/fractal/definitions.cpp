#include "compiler/fractal/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/limits.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::fractal {
namespace {

using Arguments = std::map<std::string, std::string, std::less<>>;

// What two children must agree in to be merged.
std::pair<std::string, std::string> key_of(const Element& child) {
  if (child.tag == "attributes" || child.tag == "protocol") return {child.tag, ""};
  return {child.tag, child.get(child.tag == "binding" ? "client" : "name").text};
}

// The bindings of one client replace all that it had, since a multicast interface has several.
void merge(Element& base, Element over) {
  if (over.tag == "protocol" || is_shared(over)) {
    base = std::move(over);
    return;
  }
  if (is_shared(base) && !over.children.empty()) {
    over.place.fail("a shared component is described only where it is defined");
  }
  base.place = over.place;
  for (auto& [name, value] : over.values) base.values[name] = std::move(value);
  std::set<std::pair<std::string, std::string>> given;
  for (const Element& child : over.children) given.insert(key_of(child));
  std::erase_if(base.children, [&](const Element& child) {
    return child.tag == "binding" && given.contains(key_of(child));
  });
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Element& child : base.children)
    places.emplace(key_of(child), &child - base.children.data());
  for (Element& child : over.children) {
    if (const auto place = places.find(key_of(child)); place != places.end()) {
      merge(base.children[place->second], std::move(child));
    } else {
      base.children.push_back(std::move(child));
    }
  }
}

class Loader {
 public:
  Loader(std::deque<Source>& sources, ReadContext& context)
      : sources_(sources), context_(context) {}

  Element load_main() {
    const Source& source = sources_.front();
    const Element& top =
        files_.emplace(identity_of(source.path()), read_definition(source, context_)).first->second;
    std::vector<std::string> actuals;
    actuals.reserve(context_.settings.defines.size());
    for (const auto& [name, value] : context_.settings.defines)
      actuals.push_back(fmt::format("{}=>{}", name, value));
    return instantiate(top, actuals, top.place, "; --define gives it one");
  }

 private:
  static std::filesystem::path identity_of(const std::filesystem::path& path) {
    std::error_code unknown;
    return weakly_canonical(path, unknown);
  }

  static Arguments bind(const Element& top, const std::vector<std::string>& actuals,
                        const Place& use, std::string_view hint) {
    Arguments values;
    std::vector<std::string> names;
    const Text* declared = top.find("arguments");
    for (const std::string& item : split_list(declared != nullptr ? declared->text : "")) {
      const std::size_t sign = item.find('=');
      names.push_back(stripped(item.substr(0, sign)));
      if (sign != std::string::npos) values[names.back()] = stripped(item.substr(sign + 1));
    }
    for (std::size_t i = 0; i < actuals.size(); ++i) {
      const std::size_t arrow = actuals[i].find("=>");
      if (arrow == std::string::npos) {
        if (i >= names.size()) use.fail("this gives more arguments than the definition has");
        values[names[i]] = actuals[i];
        continue;
      }
      const std::string name = stripped(actuals[i].substr(0, arrow));
      if (std::ranges::count(names, name) == 0) {
        use.fail(fmt::format("the definition has no argument {}", in_quotes(name)));
      }
      values[name] = stripped(actuals[i].substr(arrow + 2));
    }
    for (const std::string& name : names) {
      if (values.contains(name)) continue;
      use.fail(fmt::format("the argument {} has no value{}", in_quotes(name), hint));
    }
    return values;
  }

  void spend(std::size_t bytes, const Place& place) {
    bytes_ += bytes;
    if (bytes_ <= limits::kDefinitionBytes) return;
    place.fail(
        fmt::format("with its definitions written out, the architecture passes the limit of "
                    "{} bytes",
                    limits::kDefinitionBytes));
  }

  Text substitute(const Text& value, const Arguments& arguments) {
    Text result{"", value.place};
    std::string_view rest = value.text;
    spend(sizeof(Text) + rest.size(), value.place);
    for (std::size_t start = 0; (start = rest.find("${")) != std::string_view::npos;) {
      const std::size_t end = rest.find('}', start);
      if (end == std::string_view::npos) value.place.fail("'${' is never closed");
      const std::string_view name = rest.substr(start + 2, end - start - 2);
      const auto found = arguments.find(name);
      if (found == arguments.end()) {
        value.place.fail(fmt::format("the definition has no argument {}", in_quotes(name)));
      }
      spend(found->second.size(), value.place);
      result.text.append(rest.substr(0, start)).append(found->second);
      rest.remove_prefix(end + 1);
    }
    result.text += rest;
    return result;
  }

  Element resolve(const Element& written, const Arguments& arguments) {
    context_.poll();
    spend(sizeof(Element), written.place);
    if (++depth_ > limits::kNesting) {
      written.place.fail(fmt::format("components and definitions nest deeper than the limit of {}",
                                     limits::kNesting));
    }
    Element element{.tag = written.tag, .place = written.place, .depth = written.depth};
    for (const auto& [name, value] : written.values) {
      if (name != "arguments") element.values.emplace(name, substitute(value, arguments));
    }
    std::set<std::pair<std::string, std::string>> keys;
    for (const Element& child : written.children) {
      const auto key = key_of(element.children.emplace_back(resolve(child, arguments)));
      if (keys.insert(key).second || child.tag == "binding") continue;
      child.place.fail(fmt::format("there is already such a <{}> here", child.tag));
    }
    if (!is_shared(element)) inherit(element);
    --depth_;
    return element;
  }

  void inherit(Element& element) {
    const auto list =
        element.values.extract(element.tag == "definition" ? "extends" : "definition");
    if (!list) return;
    Element merged{.tag = element.tag, .depth = element.depth};
    for (const std::string& use : split_list(list.mapped().text)) {
      Element base = load(use, list.mapped().place);
      base.values.clear();
      merge(merged, std::move(base));
    }
    merge(merged, std::move(element));
    element = std::move(merged);
  }

  // "a.b.C" is a/b/C.fractal, also under the root that the using file's own name implies.
  Element load(const std::string& use, const Place& place) {
    const std::size_t open = use.find('(');
    if (open != std::string::npos && !use.ends_with(')')) place.fail("')' must end the arguments");
    std::string file = stripped(use.substr(0, open));
    std::ranges::replace(file, '.', '/');
    if (file.empty() || file.front() == '/') place.fail("this needs the name of a definition");
    file += ".fractal";
    std::string root;
    if (const Text* own = open_.back()->find("name")) {
      for (const char letter : own->text) root += letter == '.' ? "../" : "";
    }
    const std::filesystem::path path =
        context_.find(*place.source, place.begin, {file, root + file});
    auto found = files_.find(identity_of(path));
    if (found == files_.end()) {
      found = files_
                  .emplace(identity_of(path),
                           read_definition(sources_.emplace_back(context_.read(path)), context_))
                  .first;
    }
    if (std::ranges::count(open_, &found->second) != 0) {
      place.fail(fmt::format("{} is defined in terms of itself", in_quotes(use)));
    }
    return instantiate(
        found->second,
        split_list(open == std::string::npos ? "" : use.substr(open + 1, use.size() - open - 2)),
        place, "");
  }

  Element instantiate(const Element& top, const std::vector<std::string>& actuals, const Place& use,
                      std::string_view hint) {
    open_.push_back(&top);
    Element element = resolve(top, bind(top, actuals, use, hint));
    open_.pop_back();
    return element;
  }

  std::deque<Source>& sources_;
  ReadContext& context_;
  std::map<std::filesystem::path, Element> files_;
  std::vector<const Element*> open_;
  u32 depth_ = 0;
  u64 bytes_ = 0;
};

}  // namespace

Element load_definitions(std::deque<Source>& sources, ReadContext& context) {
  return Loader(sources, context).load_main();
}

}  // namespace statewave::fractal
