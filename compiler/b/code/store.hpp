// Which slots of a state hold which variable, and how their values are numbered.
#pragma once

#include <unordered_map>

#include "compiler/b/values/dictionary.hpp"
#include "compiler/network/network.hpp"

namespace statewave::b {

struct Write {
  u32 cell = 0;
  Value value = 0;
};

// A variable has one slot, or is split and has one for each of its keys. The slot of a set's key
// says whether that is a member; that of a relation's key holds its images. If the keys are not the
// whole of their type, one more slot holds the rest, so that no value is ruled out.
struct Storage {
  const Symbol* symbol = nullptr;
  u32 first = 0;
  const Type* key_type = nullptr;
  Values keys;  // In order.
  bool by_image = false;

  [[nodiscard]] bool is_split() const { return !keys.empty(); }
  [[nodiscard]] bool has_rest() const { return is_split() && keys.size() != key_type->count; }
  [[nodiscard]] u32 rest() const { return first + static_cast<u32>(keys.size()); }
  [[nodiscard]] u32 end() const { return rest() + (!is_split() || has_rest() ? 1 : 0); }
  [[nodiscard]] Value key_of(Value member) const {
    return by_image ? left_of(symbol->type->left, member) : member;
  }

  // That of the rest, for what is not a key.
  [[nodiscard]] u32 slot_of(Value key) const;

  Value assemble(Heap& heap, Borrowed<Value(u32)> read) const;
  void distribute(Heap& heap, Value value, std::vector<Write>& writes) const;
};

class Store {
 public:
  // `guess` is the number of values expected in each of its slots.
  void add(Storage storage, const Types& types, u32 guess);

  [[nodiscard]] const std::deque<Storage>& variables() const { return variables_; }
  [[nodiscard]] const Storage* find(const Symbol* symbol) const {
    const auto found = by_symbol_.find(symbol);
    return found == by_symbol_.end() ? nullptr : found->second;
  }
  [[nodiscard]] const Storage* find_split(const Node& node) const {
    const Storage* storage = find(node.symbol);
    return storage != nullptr && storage->is_split() ? storage : nullptr;
  }

  [[nodiscard]] u32 size() const { return static_cast<u32>(slots_.size()); }
  [[nodiscard]] const Type* type_of(u32 slot) const { return slots_[slot].type; }
  [[nodiscard]] std::vector<Slot> describe_slots() const;

  [[nodiscard]] u32 encode(u32 slot, Value value) const {
    Dictionary* dictionary = slots_[slot].dictionary.get();
    return dictionary != nullptr ? dictionary->intern(value) : static_cast<u32>(value);
  }
  [[nodiscard]] Value decode(u32 slot, u32 number) const {
    const Dictionary* dictionary = slots_[slot].dictionary.get();
    return dictionary != nullptr ? (*dictionary)[number] : number;
  }
  Value value_of(Heap& heap, const Storage& storage, const Valuation& state) const;

  // The dictionaries, from the counts of values that are `known` for each slot. Those move on,
  // by about a megabyte at most.
  void save(Numbers& numbers, std::span<u64> known) const;
  void restore(NumberReader& reader, std::span<u64> known) const;

  [[nodiscard]] u32 count_values(u32 slot) const;
  [[nodiscard]] u64 bytes() const;

 private:
  struct Entry {
    std::string name;
    const Type* type;
    u32 guess;
    std::unique_ptr<Dictionary> dictionary;  // None if the values are their own numbers.
  };

  void add_slot(std::string name, const Type* type, u32 guess);

  std::deque<Storage> variables_;
  std::unordered_map<const Symbol*, const Storage*> by_symbol_;
  std::vector<Entry> slots_;
};

}  // namespace statewave::b
