#include "compiler/fractal/xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <pugixml.hpp>

#include "compiler/limits.hpp"
#include "compiler/logic/events.hpp"
#include "compiler/network/network.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::fractal {
namespace {

// Lists of words, with a blank on each side of each.
struct Form {
  std::string_view attributes;
  std::string_view children;
};

constexpr std::string_view kInComponent = " interface component binding attributes protocol ";
constexpr std::string_view kSkipped =
    " content controller template-controller logger virtual-node exportedVirtualNodes coordinates "
    "comment ";

const Form& form_of(std::string_view tag) {
  static const std::map<std::string_view, Form> forms{
      {"definition", {" name extends arguments ", kInComponent}},
      {"component", {" name definition count ", kInComponent}},
      {"interface", {" name role signature contingency cardinality interceptors "}},
      {"binding", {" client server mode queue oneway "}},
      {"attributes", {" signature ", " attribute "}},
      {"attribute", {" name value "}},
      {"protocol", {" value file process gates values "}}};
  return forms.at(tag);
}

bool is_among(std::string_view word, std::string_view list) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

// The document is parsed in place, so a name or value lies at its offset in the source.
class XmlReader {
 public:
  XmlReader(const Source& source, ReadContext& context)
      : source_(source), context_(context), buffer_(source.text()) {}

  Element read() {
    // A protocol needs its line ends, which end its comments.
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        buffer_.data(), buffer_.size(), pugi::parse_default & ~pugi::parse_wconv_attribute,
        pugi::encoding_utf8);
    if (!result) {
      source_.fail(std::min(static_cast<std::size_t>(result.offset), buffer_.size()),
                   fmt::format("this is not well-formed XML ({})", result.description()));
    }
    for (const pugi::xml_node top : document_.children()) {
      if (top.name() != std::string_view("definition") || top != document_.document_element()) {
        place_of(top.name()).fail("the file must hold one <definition>");
      }
    }
    return convert(document_.document_element(), 0);
  }

 private:
  [[nodiscard]] Place place_of(std::string_view text) const {
    const u32 begin = text.empty() ? 0 : static_cast<u32>(text.data() - buffer_.data());
    return {&source_, begin, begin + static_cast<u32>(text.size())};
  }

  void add_value(Element& element, const std::string& name, const char* value) const {
    const Place place = *value == '\0' ? element.place : place_of(value);
    if (!element.values.try_emplace(name, Text{value, place}).second) {
      place.fail(fmt::format("<{}> has its {} twice", element.tag, name));
    }
  }

  Element convert(pugi::xml_node node, u32 depth) {
    Element element{.tag = node.name(), .place = place_of(node.name()), .depth = depth};
    if (depth > limits::kNesting) {
      element.place.fail(
          fmt::format("elements nest deeper than the limit of {}", limits::kNesting));
    }
    const Form& form = form_of(element.tag);
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string name = attribute.name();
      if (is_among(name, form.attributes)) {
        add_value(element, name, attribute.value());
      } else if (!name.starts_with("xml") && !name.starts_with("xsi:")) {
        place_of(attribute.name())
            .fail(fmt::format("<{}> has no attribute {}, only{}", element.tag, in_quotes(name),
                              form.attributes.substr(0, form.attributes.size() - 1)));
      }
    }
    for (const pugi::xml_node child : node.children()) {
      context_.poll();
      if (child.type() != pugi::node_element) {
        if (element.tag != "protocol") place_of(child.value()).fail("text cannot stand here");
        add_value(element, "value", child.value());
      } else if (is_among(child.name(), form.children)) {
        element.children.push_back(convert(child, depth + 1));
      } else if (!is_among(child.name(), kSkipped)) {
        place_of(child.name())
            .fail(fmt::format("<{}> is not supported in <{}>", child.name(), element.tag));
      }
    }
    return element;
  }

  const Source& source_;
  ReadContext& context_;
  std::string buffer_;
  pugi::xml_document document_;
};

}  // namespace

const Text* Element::find(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? nullptr : &found->second;
}

const Text& Element::get(std::string_view name) const {
  const Text* value = find(name);
  if (value == nullptr) place.fail(fmt::format("this <{}> needs a {}", tag, name));
  return *value;
}

std::string stripped(std::string_view text) {
  std::string line(text);
  std::ranges::replace(line, '\n', ' ');
  return std::string(trim(line));
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  for (bool is_last = stripped(text).empty(); !is_last;) {
    const std::size_t length = length_before(text, ",");
    is_last = length == text.size() || text[length] != ',';
    items.push_back(stripped(is_last ? text : text.substr(0, length)));
    if (!is_last) text.remove_prefix(length + 1);
  }
  return items;
}

u32 count_in(const Text& value, u32 most) {
  const std::string_view text = trim(value.text);
  u32 count = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  if (end != text.data() + text.size() || count == 0 || count > most) {
    value.place.fail(
        fmt::format("expected a number from 1 to {}, found {}", most, in_quotes(text)));
  }
  return count;
}

std::size_t choice_in(const Text* value, const std::vector<std::string>& words) {
  if (value == nullptr) return 0;
  const auto found = std::ranges::find(words, value->text);
  if (found == words.end()) value->place.fail("expected " + list_some(words, words.size(), " or "));
  return static_cast<std::size_t>(found - words.begin());
}

Element read_definition(const Source& source, ReadContext& context) {
  return XmlReader(source, context).read();
}

}  // namespace statewave::fractal
