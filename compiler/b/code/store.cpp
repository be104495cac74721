#include "compiler/b/code/store.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/b/values/coding.hpp"
#include "compiler/b/values/functions.hpp"

namespace statewave::b {

u32 Storage::slot_of(Value key) const {
  if (!has_rest()) return first + static_cast<u32>(key);
  const auto found = std::ranges::partition_point(
      keys, [&](Value other) { return compare(key_type, other, key) < 0; });
  if (found == keys.end() || !equal(key_type, *found, key)) return rest();
  return first + static_cast<u32>(found - keys.begin());
}

Value Storage::assemble(Heap& heap, Borrowed<Value(u32)> read) const {
  if (!is_split()) return read(first);
  SetBuilder set(heap, symbol->type);
  for (u32 i = 0; i < keys.size(); ++i) {
    const Value part = read(first + i);
    if (by_image) {
      for_members(symbol->type->range, part, [&](Value image) { set.add_pair(keys[i], image); });
    } else if (part != 0) {
      set.add(keys[i]);
    }
  }
  if (has_rest()) set.add_all(read(rest()));
  return set.finish();
}

void Storage::distribute(Heap& heap, Value value, std::vector<Write>& writes) const {
  const Type* type = symbol->type;
  for (u32 i = 0; i < keys.size(); ++i) {
    if (!by_image) {
      writes.push_back({first + i, has_member(type, value, keys[i]) ? 1U : 0U});
      continue;
    }
    SetBuilder images(heap, type->range);
    all_images(type, value, keys[i], [&](Value image) {
      images.add(image);
      return true;
    });
    writes.push_back({first + i, images.finish()});
  }
  if (!has_rest()) return;
  writes.push_back({rest(), filter(heap, type, value, [this](Value member) {
                      return slot_of(key_of(member)) == rest();
                    })});
}

void Store::add(Storage storage, const Types& types, u32 guess) {
  storage.first = size();
  const Symbol& symbol = *storage.symbol;
  if (!storage.is_split()) add_slot(symbol.name, symbol.type, guess);
  for (const Value key : storage.keys) {
    const std::string text = show(storage.key_type, key);
    if (storage.by_image) {
      add_slot(fmt::format("{}[{{{}}}]", symbol.name, text), symbol.type->range, guess);
    } else {
      add_slot(fmt::format("{} : {}", text, symbol.name), types.boolean(), 2);
    }
  }
  if (storage.has_rest()) add_slot("the rest of " + symbol.name, symbol.type, 1);
  by_symbol_.emplace(&symbol, &variables_.emplace_back(std::move(storage)));
}

void Store::add_slot(std::string name, const Type* type, u32 guess) {
  const bool is_plain = type->count != 0 && type->count <= std::bit_ceil(guess);
  slots_.push_back(
      {std::move(name), type, guess, is_plain ? nullptr : std::make_unique<Dictionary>(type)});
}

std::vector<Slot> Store::describe_slots() const {
  std::vector<Slot> slots;
  slots.reserve(size());
  for (u32 slot = 0; slot < size(); ++slot) {
    slots.push_back({slots_[slot].name, std::max(slots_[slot].guess, count_values(slot))});
  }
  return slots;
}

Value Store::value_of(Heap& heap, const Storage& storage, const Valuation& state) const {
  return storage.assemble(heap, [&](u32 slot) { return decode(slot, state[slot]); });
}

void Store::save(Numbers& numbers, std::span<u64> known) const {
  const u64 enough = (u64{1} << 17) / (size() + 1) + 1;  // For each slot.
  for (u32 slot = 0; slot < size(); ++slot) {
    const u64 count = slots_[slot].dictionary ? count_values(slot) : 0;
    const std::size_t head = numbers.size();
    numbers.push_back(0);
    for (; known[slot] < count && numbers.size() < head + 1 + enough;
         ++known[slot], ++numbers[head]) {
      put_value(numbers, type_of(slot), decode(slot, static_cast<u32>(known[slot])));
    }
  }
}

void Store::restore(NumberReader& reader, std::span<u64> known) const {
  Heap heap;
  for (u32 slot = 0; slot < size(); ++slot) {
    for (u64 left = reader.next(); left != 0; --left) {
      const Scratch scratch(heap);
      if (encode(slot, take_value(reader, heap, type_of(slot))) != known[slot]++) {
        throw Misread("the machine numbers its values in another way");
      }
    }
  }
}

u32 Store::count_values(u32 slot) const {
  const Entry& entry = slots_[slot];
  return entry.dictionary ? entry.dictionary->size() : static_cast<u32>(entry.type->count);
}

u64 Store::bytes() const {
  u64 sum = 0;
  for (const Entry& entry : slots_) sum += entry.dictionary ? entry.dictionary->bytes() : 0;
  return sum;
}

}  // namespace statewave::b
