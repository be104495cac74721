// An architecture as sets of tuples of names, from which its B machine and its CSP-M are written.
#pragma once

#include "compiler/ifte/architecture.hpp"

namespace statewave::ifte {

struct Facts {
  using Tuple = std::vector<std::string>;

  struct Relation {
    std::string name;
    std::string meaning;
    Tuple types;
    std::size_t keys = 0;  // The first fields, by which the others are looked up.
    std::set<Tuple> tuples;
  };

  std::string name;
  std::vector<std::pair<std::string, Tuple>> types;  // With their members; the first means none.
  std::vector<Relation> relations;
};

Facts facts_of(const Architecture& architecture);

std::string write_b(const Facts& facts);
std::string write_csp(const Facts& facts);

}  // namespace statewave::ifte
