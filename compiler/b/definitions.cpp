#include "compiler/b/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"

namespace statewave::b {
namespace {

// Where the body starts, if "name ==" or "name(a, b) ==" stands at `at`. Otherwise zero.
std::size_t skip_head(Words words, std::size_t at) {
  if (words[at].kind != Token::kIdentifier) return 0;
  if (words[++at].is("(")) {
    while (words[at + 1].kind == Token::kIdentifier && words[at + 2].is(",")) at += 2;
    if (words[at + 1].kind != Token::kIdentifier || !words[at + 2].is(")")) return 0;
    at += 3;
  }
  return words[at].is("==") ? at + 1 : 0;
}

bool ends_clause(const Word& word) {
  return word.kind == Token::kEnd || word.is("END") || starts_clause(word);
}

std::size_t skip_body(Words words, std::size_t at) {
  for (std::size_t depth = 0; words[at].kind != Token::kEnd; ++at) {
    if (depth == 0 && ends_clause(words[at])) break;
    if (words[at].is(";")) {
      const Word& next = words[at + 1];
      if (skip_head(words, at + 1) != 0) break;
      if (depth == 0 && (next.kind == Token::kString || ends_clause(next))) break;
    }
    if (starts_block(words[at])) ++depth;
    if (words[at].is("END")) --depth;
  }
  return at;
}

}  // namespace

Words Definitions::extract(const Source& source) {
  return extract(source, 0);
}

Words Definitions::extract(const Source& source, u32 depth) {
  const Words words = words_.emplace_back(read_words(source));
  std::vector<Word> rest;
  for (std::size_t at = 0; at < words.size();) {
    if (words[at].is("DEFINITIONS")) {
      at = read_clause(words, at + 1, depth);
    } else {
      rest.push_back(words[at++]);
    }
  }
  return words_.emplace_back(std::move(rest));
}

std::size_t Definitions::read_clause(Words words, std::size_t at, u32 depth) {
  while (!ends_clause(words[at])) {
    if (words[at].kind == Token::kString) {
      include(words[at++], depth);
    } else if (const std::size_t body = skip_head(words, at); body != 0) {
      Definition definition{.name = words[at], .from_file = depth != 0};
      for (at += 2; at + 1 < body; at += 2) definition.parameters.push_back(words[at].text);
      at = skip_body(words, body);
      definition.body = words.subspan(body, at + 1 - body);
      add(std::move(definition));
    } else {
      words[at].place.fail("expected a definition such as 'name == ...', or a file name in quotes");
    }
    if (words[at].is(";")) ++at;
  }
  return at;
}

void Definitions::include(const Word& name, u32 depth) {
  if (depth >= limits::kNesting) {
    name.place.fail(fmt::format("definition files are nested more than {} deep", limits::kNesting));
  }
  const std::filesystem::path path =
      context_.find(*name.place.source, name.place.begin, {std::string(name.text)});
  if (!included_.insert(weakly_canonical(path)).second) return;
  const Word& other = extract(*tree_.add(context_.read(path)), depth + 1).front();
  if (other.kind != Token::kEnd) other.place.fail("a definition file holds only DEFINITIONS");
}

// A machine's own definition takes the place of one from a file.
void Definitions::add(Definition definition) {
  const auto [known, is_new] = definitions_.try_emplace(definition.name.text, definition);
  if (is_new) return;
  if (known->second.from_file == definition.from_file) {
    definition.name.place.fail(in_quotes(definition.name.text) + " is defined twice");
  }
  if (!definition.from_file) known->second = std::move(definition);
}

bool Definitions::replace(std::string_view name, const Source& body) {
  const auto found = definitions_.find(name);
  if (found == definitions_.end() || !found->second.parameters.empty()) return false;
  found->second.body = words_.emplace_back(read_words(body));
  return true;
}

const Definition* Definitions::find(std::string_view name) const {
  const auto found = definitions_.find(name);
  return found == definitions_.end() ? nullptr : &found->second;
}

std::vector<const Definition*> Definitions::starting_with(std::string_view prefix) const {
  std::vector<const Definition*> found;
  for (const auto& [name, definition] : definitions_) {
    if (name.starts_with(prefix)) found.push_back(&definition);
  }
  std::ranges::stable_sort(found, {}, [](const Definition* one) { return one->name.place.begin; });
  return found;
}

// Those that only print have bodies that mean the same.
bool Definitions::is_external(std::string_view name) const {
  if (name == "printf" || name == "fprintf" || name == "vprintf") return false;
  return find(fmt::format("EXTERNAL_FUNCTION_{}", name)) != nullptr ||
         find(fmt::format("EXTERNAL_PREDICATE_{}", name)) != nullptr;
}

}  // namespace statewave::b
