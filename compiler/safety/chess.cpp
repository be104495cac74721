// Reads a CHESS model, as Papyrus saves it: a UML model, and beside it the stereotypes that point
// in.
#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>
#include <sstream>
#include <unordered_map>

#include "compiler/limits.hpp"
#include "compiler/safety/system.hpp"

namespace statewave::safety {
namespace {

using Element = pugi::xml_node;

std::string_view value_of(Element element, const char* attribute) {
  return element.attribute(attribute).value();
}

class ChessReader : pugi::xml_tree_walker {
 public:
  ChessReader(const Source& source, ReadContext& context, System& system)
      : source_(system.sources.emplace_back(source)),
        context_(context),
        system_(system),
        blocks_(system.blocks) {}

  void run() {
    const pugi::xml_parse_result result = document_.load_buffer(
        source_.text().data(), source_.text().size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
      source_.fail(std::min(static_cast<std::size_t>(result.offset), source_.text().size()),
                   fmt::format("this is not well-formed XML ({})", result.description()));
    }
    document_.traverse(*this);
    for (const char* stereotype : {"Block", "System"}) {
      for (const Element applied : stereotypes_[stereotype])
        add_block(target_of(applied, "base_Class"));
    }
    if (blocks_.empty()) source_.fail(0, "the model has no block");
    for (const Element applied : stereotypes_["FlowPort"])
      directions_[value_of(applied, "base_Port")] = applied;
    for (u32 block = 0; block < blocks_.size(); ++block) read_members(block);
    for (u32 block = 0; block < blocks_.size(); ++block) {
      for (const Element connector : classes_[block].children("ownedConnector"))
        read_connector(block, connector);
    }
    for (const Element applied : stereotypes_["FLABehavior"]) read_behaviour(applied);
    for (const Element applied : stereotypes_["FPTCSpecification"]) read_specification(applied);
    instantiate(choose_root());
  }

 private:
  // A block, and the number of one of its ports or parts.
  using Members = std::unordered_map<std::string_view, std::pair<u32, u32>>;

  // A stereotype is known by its name alone, since the profiles' prefixes change with their
  // versions.
  bool for_each(Element& element) override {
    context_.poll();
    if (const std::string_view id = value_of(element, "xmi:id"); !id.empty())
      elements_.emplace(id, element);
    const std::string_view tag = element.name();
    if (depth() == 1) stereotypes_[tag.substr(tag.find(':') + 1)].push_back(element);
    return true;
  }

  [[nodiscard]] Place place_of(Element element) const {
    const auto offset = static_cast<u32>(std::max<std::ptrdiff_t>(element.offset_debug(), 0));
    return {&source_, offset, offset};
  }

  Element target_of(Element element, const char* attribute) const {
    const auto found = elements_.find(value_of(element, attribute));
    if (found == elements_.end())
      place_of(element).fail(fmt::format("its '{}' names no element of this file", attribute));
    return found->second;
  }

  void add_block(Element element) {
    if (!block_numbers_.emplace(value_of(element, "xmi:id"), blocks_.size()).second) return;
    if (const Element parent = element.child("generalization"))
      place_of(parent).fail("a block that specialises another is not supported");
    std::string name(value_of(element, "name"));
    if (const u32 count = ++block_names_[name]; count > 1) name += fmt::format(" ({})", count);
    blocks_.push_back({std::move(name), place_of(element)});
    classes_.push_back(element);
  }

  Port read_port(Element element) {
    const Element flow = directions_[value_of(element, "xmi:id")];
    const std::string_view direction = flow.attribute("direction").as_string("inout");
    if (direction != "in" && direction != "out" && direction != "inout")
      place_of(flow).fail("a direction is in, out or inout");
    const std::string_view type = value_of(element.child("type"), "href");
    Port port{std::string(value_of(element, "name")), direction != "out", direction != "in",
              std::string(type.substr(type.find_last_of("#-") + 1))};
    if (element.attribute("isConjugated").as_bool()) std::swap(port.is_input, port.is_output);
    return port;
  }

  void read_members(u32 number) {
    Block& block = blocks_[number];
    std::set<std::string_view> part_names;
    for (const Element element : classes_[number].children("ownedAttribute")) {
      const std::string_view id = value_of(element, "xmi:id");
      const std::string_view name = value_of(element, "name");
      const auto type = block_numbers_.find(value_of(element, "type"));
      bool is_new = true;
      if (value_of(element, "xmi:type") == "uml:Port") {
        ports_[id] = {number, block.ports.size()};
        is_new = block.port_numbers.emplace(name, block.ports.size()).second;
        block.ports.push_back(read_port(element));
      } else if (type != block_numbers_.end()) {
        parts_[id] = {number, block.parts.size()};
        is_new = part_names.insert(name).second;
        block.parts.push_back({std::string(name), type->second});
      } else {
        continue;
      }
      if (name.empty()) place_of(element).fail("a port or a part needs a name");
      if (!is_new)
        place_of(element).fail(fmt::format("'{}' has {} twice", block.name, in_quotes(name)));
      if (const Element most = element.child("upperValue"); most && value_of(most, "value") != "1")
        place_of(most).fail("a multiplicity other than 1 is not supported");
    }
  }

  End read_end(u32 block, Element element) {
    End end;
    if (const std::string_view id = value_of(element, "partWithPort"); !id.empty()) {
      const auto part = parts_.find(id);
      if (part == parts_.end() || part->second.first != block)
        place_of(element).fail("this end names no part of " + in_quotes(blocks_[block].name));
      end.part = part->second.second;
    }
    const u32 owner = system_.block_at(block, end);
    const auto port = ports_.find(value_of(element, "role"));
    if (port == ports_.end() || port->second.first != owner)
      place_of(element).fail("this end names no port of " + in_quotes(blocks_[owner].name));
    end.port = port->second.second;
    return end;
  }

  // Seen from inside, a block's own input is where values come from.
  void read_connector(u32 block, Element element) {
    std::vector<End> ends;
    for (const Element end : element.children("end")) ends.push_back(read_end(block, end));
    if (ends.size() != 2) place_of(element).fail("a connector needs two ends");
    if (ends[0] == ends[1]) return blocks_[block].loops.push_back(ends[0]);
    const auto can = [&](End end, bool give) {
      const Port& port = blocks_[system_.block_at(block, end)].ports[end.port];
      return give == (end.part == kItself) ? port.is_input : port.is_output;
    };
    std::vector<Connector>& connectors = blocks_[block].connectors;
    const std::size_t before = connectors.size();
    if (can(ends[0], true) && can(ends[1], false)) connectors.push_back({ends[0], ends[1]});
    if (can(ends[1], true) && can(ends[0], false)) connectors.push_back({ends[1], ends[0]});
    if (connectors.size() != before) return;
    place_of(element).fail(
        fmt::format("nothing can flow between '{}' and '{}', by their directions",
                    system_.name_of(block, ends[0]), system_.name_of(block, ends[1])));
  }

  void read_behaviour(Element element) {
    const Place place = place_of(element);
    const auto owner = block_numbers_.find(value_of(element, "base_Class"));
    if (owner == block_numbers_.end()) place.fail("failure rules are supported only on a block");
    Block& block = blocks_[owner->second];
    std::vector<Rule> rules;
    try {
      rules = read_rules(Source("", std::string(value_of(element, "fptc"))));
    } catch (const InputError& error) {
      const Diagnostic& inner = error.diagnostic();
      place.fail(fmt::format("{}, in the rules of '{}' at {}", inner.message, block.name,
                             in_quotes(inner.before + inner.after)));
    }
    for (Rule& rule : rules) {
      for (const bool is_input : {true, false}) {
        for (const Term& term : is_input ? rule.inputs : rule.outputs) {
          const auto port = block.port_numbers.find(term.port);
          if (port != block.port_numbers.end() &&
              block.ports[port->second].*(is_input ? &Port::is_input : &Port::is_output)) {
            continue;
          }
          place.fail(fmt::format("'{}' has no {} '{}', which the rule {} names", block.name,
                                 is_input ? "input" : "output", term.port, in_quotes(rule.text)));
        }
      }
      rule.place = place;
      block.rules.push_back(std::move(rule));
    }
  }

  void read_specification(Element element) {
    constexpr std::string_view kResultMark = "FLA:";
    const Place place = place_of(element);
    std::string words(value_of(element, "failure"));
    for (const Element failure : element.children("failure"))
      words += std::string(" ") + failure.text().get();
    FailureSet failures;
    std::istringstream list(words);
    for (std::string word; list >> word;) failures.set(failure_named(word, place));
    const Element comment = target_of(element, "base_Comment");
    const std::string_view body =
        comment.child("body").text().as_string(comment.attribute("body").value());
    if (body.starts_with(kResultMark)) {
      system_.results.push_back(
          {std::string(trim(body.substr(kResultMark.size()))), failures, place});
      return;
    }
    const auto port = ports_.find(value_of(comment, "annotatedElement"));
    if (port == ports_.end()) place.fail("these failures are on no port of a block");
    const auto part = parts_.find(value_of(element, "partWithPort"));
    system_.injections.push_back({port->second.first, port->second.second,
                                  part == parts_.end() ? std::nullopt : std::optional(part->second),
                                  failures});
  }

  // It is marked as the system, if any is, and is no part of another.
  u32 choose_root() {
    std::set<u32> candidates;
    for (const Element applied : stereotypes_["System"])
      candidates.insert(block_numbers_.at(value_of(applied, "base_Class")));
    if (candidates.size() == 1) return *candidates.begin();
    for (u32 block = 0; stereotypes_["System"].empty() && block < blocks_.size(); ++block)
      candidates.insert(block);
    for (const Block& block : blocks_) {
      for (const Part& part : block.parts) candidates.erase(part.block);
    }
    if (candidates.size() != 1)
      source_.fail(0, "exactly one block must have the stereotype System");
    return *candidates.begin();
  }

  void instantiate(u32 root) {
    std::vector<Instance>& instances = system_.instances;
    system_.root = root;
    instances.push_back({"", root});
    u64 size = 0;
    for (u32 number = 0; number < instances.size(); ++number) {
      const Block& block = blocks_[instances[number].block];
      size += block.parts.size() + block.ports.size() + block.connectors.size();
      if (size > limits::kPartInstances)
        block.place.fail(fmt::format("the system has more than {} parts, ports and connectors",
                                     limits::kPartInstances));
      u32 depth = 0;
      for (u32 above = instances[number].parent; above != kItself;
           above = instances[above].parent) {
        if (instances[above].block == instances[number].block)
          block.place.fail(in_quotes(block.name) + " is a part of itself");
        if (++depth > limits::kNesting)
          block.place.fail(fmt::format("parts are nested more than {} deep", limits::kNesting));
      }
      instances[number].first_child = static_cast<u32>(instances.size());
      for (u32 part = 0; part < block.parts.size(); ++part)
        instances.push_back({dotted(instances[number].path, block.parts[part].name),
                             block.parts[part].block, number, part});
    }
  }

  const Source& source_;
  ReadContext& context_;
  System& system_;
  std::vector<Block>& blocks_;
  pugi::xml_document document_;
  std::unordered_map<std::string_view, Element> elements_;  // By id, as are the others.
  std::unordered_map<std::string_view, Element> directions_;
  std::unordered_map<std::string_view, u32> block_numbers_;
  Members ports_;
  Members parts_;
  std::map<std::string_view, std::vector<Element>> stereotypes_;
  std::map<std::string, u32> block_names_;  // How often each has come.
  std::vector<Element> classes_;            // By block.
};

}  // namespace

void read_chess(const Source& source, ReadContext& context, System& system) {
  ChessReader(source, context, system).run();
}

}  // namespace statewave::safety
