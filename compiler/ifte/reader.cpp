#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "compiler/ifte/flow.hpp"
#include "compiler/limits.hpp"
#include "compiler/network/network.hpp"
#include "compiler/syntax/lexer.hpp"
#include "compiler/syntax/toml.hpp"

namespace statewave::ifte {
namespace {

constexpr std::size_t kMostNames = 10'000;  // In one section.
constexpr std::size_t kMostExceptions = 1000;
constexpr std::size_t kMostProperties = 1000;

// A key, or a text in quotes.
struct Word {
  std::string text;
  toml::source_region place;
};

using Entries = std::vector<std::pair<Word, const toml::node*>>;

class Reader {
 public:
  Reader(const Source& source, ReadContext& context)
      : context_(context),
        result_(std::make_shared<Architecture>(source)),
        model_(*result_),
        root_(parse_toml(source)) {}

  std::shared_ptr<const Architecture> read() && {
    allow_only(root_, {"format", "subsumption", "opened", "follow", "exceptions", "interfaces",
                       "clients", "components", "connectors", "properties"});
    if (const toml::node* format = root_.get("format");
        format && format->value_exact<int64_t>() != 1)
      fail(format->source(), "this release reads format 1");
    read_exceptions();
    for (const auto& [name, value] : declarations("interfaces", kMostNames)) {
      model_.interfaces.intern(name.text);
      model_.declared.push_back(exceptions_in(value));
    }
    declare_elements("clients", Element::kClient);
    if (elements_.size() == 0)
      model_.source.fail(0, "nothing starts a run: add [clients.NAME], with what it 'calls'");
    declare_elements("components", Element::kComponent);
    declare_elements("connectors", Element::kConnector);
    for (u32 number = 0; number < elements_.size(); ++number) read_provisions(number);
    for (u32 number = 0; number < elements_.size(); ++number) read_behaviour(number);
    read_opened();
    put_in_order();
    derive_flow(model_);
    warn_of_unused();
    read_questions();
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail(const toml::source_region& place, std::string message) const {
    model_.source.fail(offset_in(model_.source, place), std::move(message));
  }

  // In the order of the file.
  [[nodiscard]] Entries entries_of(const toml::node* table) const {
    Entries entries;
    if (table == nullptr) return entries;
    if (!table->is_table()) fail(table->source(), "this must be a table");
    for (const auto& [key, value] : *table->as_table())
      entries.emplace_back(Word{std::string(key.str()), key.source()}, &value);
    std::ranges::sort(entries, [](const auto& a, const auto& b) {
      return a.first.place.begin < b.first.place.begin;
    });
    return entries;
  }

  void allow_only(const toml::node& table, const std::vector<std::string_view>& keys) const {
    for (const auto& [key, value] : entries_of(&table)) {
      if (std::ranges::count(keys, key.text) != 0) continue;
      fail(key.place, fmt::format("there is no key {} here; there are {}", in_quotes(key.text),
                                  fmt::join(keys, ", ")));
    }
  }

  [[nodiscard]] Entries declarations(std::string_view section, std::size_t most) const {
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    const auto fits = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
    Entries entries = entries_of(root_.get(section));
    if (entries.size() > most)
      fail(entries[most].first.place, fmt::format("the limit is {} {}", most, section));
    for (const auto& [name, value] : entries) {
      if (!is_letter(name.text[0]) || !std::ranges::all_of(name.text, fits))
        fail(name.place, "a name is a letter from A to Z, then such letters, digits and '_'");
    }
    return entries;
  }

  [[nodiscard]] std::vector<Word> words_in(const toml::node* list) const {
    std::vector<Word> words;
    const auto add = [&](const toml::node& node) {
      if (!node.is_string())
        fail(node.source(), "this must be a name in quotes, or a list of them");
      words.push_back({node.as_string()->get(), node.source()});
    };
    if (list != nullptr && list->is_array()) {
      std::ranges::for_each(*list->as_array(), add);
    } else if (list != nullptr) {
      add(*list);
    }
    return words;
  }

  [[nodiscard]] bool flag(const toml::node* value, bool otherwise) const {
    if (value == nullptr) return otherwise;
    if (!value->is_boolean()) fail(value->source(), "this takes true or false");
    return value->as_boolean()->get();
  }

  [[nodiscard]] u32 number_of(const Names& names, const Word& word, const char* what) const {
    if (const std::optional<u32> number = names.find(word.text)) return *number;
    fail(word.place, fmt::format("there is no {} {}", what, in_quotes(word.text)));
  }

  [[nodiscard]] Exceptions exceptions_in(const toml::node* list) const {
    Exceptions exceptions;
    for (const Word& word : words_in(list))
      exceptions.insert(number_of(model_.exceptions, word, "exception"));
    return exceptions;
  }

  void read_exceptions() {
    const Entries entries = declarations("exceptions", kMostExceptions);
    for (const auto& [name, value] : entries) model_.exceptions.intern(name.text);
    for (const auto& [name, value] : entries) {
      std::vector<u32>& supertypes = model_.supertypes.emplace_back();
      for (const Word& word : words_in(value))
        supertypes.push_back(number_of(model_.exceptions, word, "exception"));
    }
    const bool subsumes = flag(root_.get("subsumption"), false);
    subtypes_.resize(entries.size());
    for (u32 exception = 0; exception < entries.size(); ++exception) {
      for (const u32 type : lineage(model_, exception)) {
        if (subsumes || type == exception) subtypes_[type].push_back(exception);
        if (std::ranges::count(model_.supertypes[type], exception) != 0)
          fail(entries[exception].first.place, "this exception is a supertype of itself");
      }
    }
    if (!subsumes) model_.supertypes.assign(entries.size(), {});
  }

  void declare_elements(std::string_view section, Element::Kind kind) {
    for (const auto& [name, value] : declarations(section, kMostNames)) {
      if (elements_.intern(name.text) != model_.elements.size())
        fail(name.place, fmt::format("{} is declared twice", in_quotes(name.text)));
      if (kind == Element::kClient) {
        allow_only(*value, {"calls"});
      } else {
        allow_only(*value, {"provides", "calls", "raises", "rejects", "masks", "signals",
                            "converts", "replicas", "retries", "like"});
      }
      model_.elements.push_back({.name = name.text, .kind = kind});
      tables_.emplace_back(name, value->as_table());
    }
  }

  // Its own, or else that of the element that it is like.
  [[nodiscard]] const toml::node* value_of(u32 number, std::string_view key) const {
    const toml::table& own = *tables_[number].second;
    const toml::node* like = own.get("like");
    if (like == nullptr) return own.get(key);
    if (!like->is_string()) fail(like->source(), "'like' takes one name in quotes");
    const toml::table& other = *tables_[number_of(elements_, words_in(like)[0], "element")].second;
    if (other.contains("like")) fail(like->source(), "that element has a 'like' of its own");
    return own.contains(key) ? own.get(key) : other.get(key);
  }

  void read_provisions(u32 number) {
    Element& element = model_.elements[number];
    if (element.kind == Element::kClient) element.services[kNone];
    for (const Word& word : words_in(value_of(number, "provides")))
      element.services[number_of(model_.interfaces, word, "interface")];
    if (element.services.empty()) {
      fail(tables_[number].first.place,
           "this element 'provides' no interface; one that only calls belongs under [clients]");
    }
  }

  // A list is for all of the element's interfaces, and a table has one for each.
  template <class Read>
  void for_services(u32 number, std::string_view key, const Read& read) {
    Element& element = model_.elements[number];
    const toml::node* value = value_of(number, key);
    if (value == nullptr || !value->is_table()) {
      for (auto& [interface, service] : element.services) read(service, value);
      return;
    }
    for (const auto& [name, list] : entries_of(value))
      read(element.services[provided(number, name)], list);
  }

  [[nodiscard]] u32 provided(u32 number, const Word& name) const {
    const u32 interface = number_of(model_.interfaces, name, "interface");
    if (model_.elements[number].services.contains(interface)) return interface;
    fail(name.place, fmt::format("{} does not provide {}", elements_[number], name.text));
  }

  [[nodiscard]] u32 server_named(const Word& name) const {
    const u32 number = number_of(elements_, name, "element");
    if (model_.elements[number].kind == Element::kClient) fail(name.place, "nobody calls a client");
    return number;
  }

  using Successors = std::map<u32, Word>;  // The next replica of each.

  [[nodiscard]] Successors read_replicas(u32 number) const {
    Successors successors;
    const toml::node* value = value_of(number, "replicas");
    std::vector<const toml::node*> groups{value};
    if (value != nullptr && value->is_array() && value->is_homogeneous(toml::node_type::array)) {
      groups.clear();
      for (const toml::node& group : *value->as_array()) groups.push_back(&group);
    }
    std::set<u32> seen;
    for (const toml::node* group : groups) {
      const std::vector<Word> words = words_in(group);
      if (words.size() == 1) fail(words[0].place, "a group of replicas has at least two");
      for (std::size_t i = 0; i < words.size(); ++i) {
        const u32 replica = server_named(words[i]);
        if (!seen.insert(replica).second) fail(words[i].place, "this replica is named twice");
        if (i + 1 < words.size()) successors.emplace(replica, words[i + 1]);
      }
    }
    return successors;
  }

  // Makes those to the replicas behind it too.
  u32 link_to(Link link, toml::source_region place, const Successors& successors) {
    u32 first = kNone;
    for (u32 last = kNone;;) {
      const auto [found, is_new] = links_.try_emplace({link.caller, link.callee, link.interface},
                                                      static_cast<u32>(model_.links.size()));
      (last == kNone ? first : model_.links[last].failover) = found->second;
      if (!is_new) return first;
      last = found->second;
      model_.links.push_back(link);
      link_places_.push_back(place);
      const auto next = successors.find(link.callee);
      if (next == successors.end()) return first;
      place = next->second.place;
      link.callee = server_named(next->second);
      link.interface = provided(link.callee, {model_.interfaces[link.interface], place});
    }
  }

  void read_calls(u32 number) {
    const Successors successors = read_replicas(number);
    for_services(number, "calls", [&](Service& service, const toml::node* list) {
      for (const Word& word : words_in(list)) {
        const std::size_t dot = word.text.find('.');
        const u32 callee = server_named({word.text.substr(0, dot), word.place});
        const auto add = [&](u32 interface) {
          if (++calls_ > limits::kBindings)
            fail(word.place, fmt::format("the calls pass the limit of {} here", limits::kBindings));
          service.calls.insert(link_to({number, callee, interface}, word.place, successors));
        };
        if (dot != std::string::npos) {
          add(provided(callee, {word.text.substr(dot + 1), word.place}));
        } else {
          std::ranges::for_each(std::views::keys(model_.elements[callee].services), add);
        }
      }
    });
    for (const auto& [replica, next] : successors) {
      if (links_.lower_bound({number, replica, 0}) != links_.upper_bound({number, replica, kNone}))
        continue;
      fail(next.place, fmt::format("this stands in for {}, which {} never 'calls'",
                                   elements_[replica], elements_[number]));
    }
  }

  void read_behaviour(u32 number) {
    Element& element = model_.elements[number];
    read_calls(number);
    for_services(number, "raises", [&](Service& service, const toml::node* list) {
      service.raises = exceptions_in(list);
    });
    for_services(number, "rejects", [&](Service& service, const toml::node* list) {
      service.rejects = exceptions_in(list);
    });
    for (const u32 type : exceptions_in(value_of(number, "masks")))
      element.masks.insert(subtypes_[type].begin(), subtypes_[type].end());
    if (const toml::node* list = value_of(number, "signals")) element.signals = exceptions_in(list);
    for (const auto& [name, list] : entries_of(value_of(number, "converts")))
      element.converts[number_of(model_.exceptions, name, "exception")] = exceptions_in(list);
    element.retries = flag(value_of(number, "retries"), element.kind == Element::kComponent);
  }

  void read_opened() {
    std::vector<Word> words{{"all"}};
    if (root_.contains("opened")) words = words_in(root_.get("opened"));
    for (const auto& [name, value] : context_.settings.defines) {
      if (name != "opened") model_.source.fail(0, "--define sets only 'opened' here");
      words.clear();
      for (const auto part : std::views::split(value, ','))
        words.push_back({std::string(trim(std::string_view(part.begin(), part.end())))});
    }
    if (words.size() == 1 && !elements_.find(words[0].text)) {
      for (Element& element : model_.elements)
        element.is_opened = words[0].text == "all" && element.kind != Element::kClient;
      if (words[0].text == "all" || words[0].text == "none") return;
    }
    for (const Word& word : words) {
      Element& element = model_.elements[number_of(elements_, word, "element to open called")];
      if (element.kind == Element::kClient) fail(word.place, "a client cannot be opened");
      element.is_opened = true;
    }
  }

  // Every element that is still called has a caller that is too, so going back comes round.
  [[noreturn]] void refuse_cycle(const std::vector<u32>& callers) const {
    std::map<u32, u32> way_in;
    for (u32 link = 0; link < model_.links.size(); ++link) {
      if (callers[model_.links[link].caller] != 0) way_in[model_.links[link].callee] = link;
    }
    u32 element = way_in.begin()->first;
    for (std::size_t i = 0; i < way_in.size(); ++i) element = model_.links[way_in[element]].caller;
    fail(
        link_places_[way_in[element]],
        fmt::format("this call closes a cycle through {}, but an element serves one call at a time",
                    elements_[element]));
  }

  void put_in_order() {
    std::vector<u32> callers(elements_.size());
    for (const Link& link : model_.links) ++callers[link.callee];
    for (u32 number = 0; number < callers.size(); ++number) {
      if (callers[number] == 0) model_.order.push_back(number);
    }
    for (std::size_t i = 0; i < model_.order.size(); ++i) {
      const u32 caller = model_.order[i];
      for (auto link = links_.lower_bound({caller, 0, 0}); link != links_.end(); ++link) {
        if (link->first[0] != caller) break;
        if (--callers[link->first[1]] == 0) model_.order.push_back(link->first[1]);
      }
    }
    if (model_.order.size() != callers.size()) refuse_cycle(callers);
  }

  void warn_of_unused() {
    constexpr int kMostWarnings = 20;
    int warnings = 0;
    for (u32 number = 0; number < elements_.size(); ++number) {
      for (const auto& [interface, service] : model_.elements[number].services) {
        if (interface == kNone || !service.callers.empty() || ++warnings > kMostWarnings) continue;
        context_.warn(model_.source, offset_in(model_.source, tables_[number].first.place),
                      fmt::format("no call of a client leads to {}.{}, so it is not checked",
                                  elements_[number], model_.interfaces[interface]));
      }
    }
  }

  void read_questions() {
    std::ranges::copy(exceptions_in(root_.get("follow")), back_inserter(model_.followed));
    const Entries entries = entries_of(root_.get("properties"));
    if (entries.size() > kMostProperties) {
      fail(entries.back().first.place, fmt::format("the limit is {} properties", kMostProperties));
    }
    for (const auto& [name, value] : entries) {
      if (!value->is_string()) fail(value->source(), "a property is a pattern in quotes");
      const std::string& text = value->as_string()->get();
      const std::size_t quote = offset_in(model_.source, value->source());
      const std::size_t start = model_.source.text().find_first_not_of("'\"\n", quote);
      model_.properties.push_back(
          {name.text, Source::within(model_.source, text.empty() ? quote : start, text)});
    }
  }

  ReadContext& context_;
  std::shared_ptr<Architecture> result_;
  Architecture& model_;
  toml::table root_;
  std::vector<std::vector<u32>> subtypes_;  // Each exception is among its own.
  Names elements_;
  std::vector<std::pair<Word, const toml::table*>> tables_;  // By element.
  std::map<std::array<u32, 3>, u32> links_;
  std::vector<toml::source_region> link_places_;
  u64 calls_ = 0;
};

}  // namespace

std::shared_ptr<const Architecture> read_architecture(const Source& source, ReadContext& context) {
  return Reader(source, context).read();
}

}  // namespace statewave::ifte
