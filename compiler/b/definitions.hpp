// The DEFINITIONS of a machine. A body is kept as words and parsed where it is used, since only its
// use says whether it is a formula or a substitution.
#pragma once

#include <map>
#include <set>

#include "compiler/b/words.hpp"

namespace statewave::b {

struct Definition {
  Word name;
  std::vector<std::string_view> parameters;
  Words body;
  bool from_file = false;
};

class Definitions {
 public:
  Definitions(Tree& tree, ReadContext& context) : tree_(tree), context_(context) {}

  // Reads the source, and returns its words without the DEFINITIONS clauses.
  Words extract(const Source& source);

  // Gives a definition without parameters another body. False if there is none.
  bool replace(std::string_view name, const Source& body);

  [[nodiscard]] const Definition* find(std::string_view name) const;

  // In the order of their places.
  [[nodiscard]] std::vector<const Definition*> starting_with(std::string_view prefix) const;

  // Whether a definition file says that the tool itself implements this name.
  [[nodiscard]] bool is_external(std::string_view name) const;

 private:
  Words extract(const Source& source, u32 depth);
  std::size_t read_clause(Words words, std::size_t at, u32 depth);
  void include(const Word& name, u32 depth);
  void add(Definition definition);

  Tree& tree_;
  ReadContext& context_;
  std::deque<std::vector<Word>> words_;
  std::map<std::string_view, Definition> definitions_;
  std::set<std::filesystem::path> included_;
};

}  // namespace statewave::b
