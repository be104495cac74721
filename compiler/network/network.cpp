#include "compiler/network/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace statewave {

u32 Network::add_table(Table rows) {
  if (!std::ranges::is_sorted(rows)) std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  tables.push_back(std::move(rows));
  return static_cast<u32>(tables.size() - 1);
}

void Network::make_slot_names_distinct() {
  std::map<std::string, u32> uses;
  for (const Slot& slot : slots) ++uses[slot.name];
  std::map<std::string, u32> numbered;
  for (Slot& slot : slots) {
    if (uses[slot.name] == 1) continue;
    std::string name = slot.name;
    while (uses.contains(name)) name = fmt::format("{}#{}", slot.name, ++numbered[slot.name]);
    slot.name = name;
  }
}

std::string list_some(const std::vector<std::string>& items, std::size_t most,
                      std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    if (i > 0) text += separator;
    text += items[i];
  }
  return items.size() > most ? fmt::format("{} and {} more", text, items.size() - most) : text;
}

}  // namespace statewave
