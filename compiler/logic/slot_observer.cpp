#include "compiler/logic/slot_observer.hpp"

#include <algorithm>

#include "compiler/logic/events.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::logic {
namespace {

class SlotObserver final : public Observer {
 public:
  explicit SlotObserver(const std::vector<Slot>& slots) : slots_(slots) {}

  Predicate compile(const std::string& predicate) override {
    const std::string text = without_blanks(predicate);
    for (u32 slot = 0; slot < slots_.size(); ++slot) {
      for (const char* relation : {"=", "/=", "!="}) {
        const std::string start = without_blanks(slots_[slot].name) + relation;
        if (text.starts_with(start))
          return compare(slot, text.substr(start.size()), relation[0] == '=');
      }
    }
    constexpr std::size_t kNamesShown = 8;
    std::vector<std::string> names(slots_.size());
    std::ranges::transform(slots_, names.begin(), &Slot::name);
    throw BadFormula(
        "in this language a predicate is 'name = value' or 'name /= value', where the name is one "
        "of " +
        list_some(names, kNamesShown));
  }

  std::vector<std::string> list_members(const std::string& /*set*/,
                                        std::span<const Valuation> /*states*/) override {
    throw BadFormula("only a B machine has sets to name here; list the values, as in (1, 2, 3)");
  }

  [[nodiscard]] bool is_value(std::string_view /*name*/) const override { return false; }

 private:
  [[nodiscard]] Predicate compare(u32 number, const std::string& wanted, bool is_equal) const {
    const Slot& slot = slots_[number];
    std::vector<bool> matches(slot.size);
    for (u32 value = 0; value < slot.size; ++value) {
      const std::string shown =
          without_blanks(slot.show ? slot.show(value) : std::to_string(value));
      matches[value] = wanted == shown || wanted == '(' + shown + ')';
    }
    if (std::ranges::count(matches, true) == 0) {
      throw BadFormula(in_quotes(slot.name) + " never has the value " + in_quotes(wanted));
    }
    return {{number}, [=](const Valuation& state) { return matches[state[number]] == is_equal; }};
  }

  const std::vector<Slot>& slots_;
};

}  // namespace

std::shared_ptr<Observer> observer_of(const Network& network) {
  return network.observer ? network.observer : std::make_shared<SlotObserver>(network.slots);
}

}  // namespace statewave::logic
