// The gates of a running specification, and the sets and renamings of them.
#pragma once

#include <span>

#include "compiler/lotos/tree.hpp"
#include "compiler/store/names.hpp"
#include "compiler/store/tuples.hpp"

namespace statewave::lotos {

// A fresh gate is the first of its kind that is not in use, so recursion needs only finitely many.
class Gates {
 public:
  Gates();

  u32 visible(std::string_view name);
  u32 fresh_hidden(const Behaviour& hiding, u32 place, std::span<const u32> in_use);

  // Stands in for a gate that a process gets twice, until its events leave that process.
  u32 fresh_alias(u32 gate, std::span<const u32> in_use);

  [[nodiscard]] u32 root_of(u32 gate) const;
  [[nodiscard]] const std::string& name_of(u32 gate) const {
    return names_[gates_[root_of(gate)][1]];
  }

  u32 set_of(std::vector<u32> gates);
  static constexpr u32 kAll = 0;
  [[nodiscard]] bool contains(u32 set, u32 gate) const;

  // Each gate at an even place becomes the next.
  u32 renaming_of(std::span<const u32> pairs) { return renamings_.intern(pairs); }
  [[nodiscard]] u32 renamed(u32 renaming, u32 gate) const;

 private:
  enum Kind : u8 { kVisible, kHidden, kAlias };

  u32 first_unused(std::vector<u32> key, std::span<const u32> in_use);

  Names names_;
  Tuples gates_;  // A kind, and a name or the root of an alias. The rest tells them apart.
  Tuples sets_;
  Tuples renamings_;
};

}  // namespace statewave::lotos
