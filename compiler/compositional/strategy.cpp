// A subsystem can be far larger on its own than in its place, so products are tried up to a size,
// which rises in rounds. The rounds end once the whole is small, and what has not been merged by
// then is left to the search.
#include "compiler/compositional/strategy.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace statewave::compositional {
namespace {

constexpr std::array<u64, 4> kRoundSizes{1 << 8, 1 << 11, 1 << 14, 1 << 17};
constexpr u32 kMostRefusals = 4;      // Of one component, in one call of `merge_within`.
constexpr u64 kMostProbed = 1 << 22;  // States of components, to learn whether the whole is small.

class Strategy {
 public:
  Strategy(System& system, u64 most_states) : system_(system), most_states_(most_states) {}

  // A subsystem that was too large stays apart from the rest, so a later round finds it whole.
  void follow(const std::vector<Subsystem>& subsystems) {
    std::set<u32> unfinished;  // Their first slots.
    for (const Subsystem& subsystem : subsystems) {
      const auto inner = unfinished.lower_bound(subsystem.first);
      if (inner != unfinished.end() && *inner < subsystem.end) continue;
      if (!merge_within(subsystem, false)) unfinished.insert(subsystem.first);
    }
  }

  // The smallest neighbours go first, and those with a vector of their own before others. Says
  // whether no neighbours are left.
  bool merge_within(const Subsystem& subsystem, bool only_if_no_larger) {
    extent_ = subsystem;
    for (const u32 component : system_.live()) add_pairs(component);
    std::map<u32, u32> refusals;
    while (!pairs_.empty()) {
      system_.poll();
      const auto [is_shared, bound, first, second] = pairs_.extract(pairs_.begin()).value();
      if (!system_.live().contains(first) || !system_.live().contains(second)) continue;
      const u32 larger = std::max(size_of(first), size_of(second));
      std::optional<System::Merger> merger;
      if (std::max(refusals[first], refusals[second]) < kMostRefusals)
        merger = system_.try_merger({first, second}, most_states_);
      if (merger && (!only_if_no_larger || merger->component.size <= larger)) {
        refusals.erase(first);
        refusals.erase(second);
        add_pairs(system_.merge(std::move(*merger)));
      } else {
        ++refusals[first];
        ++refusals[second];
      }
    }
    return std::ranges::none_of(
        system_.live(), [this](u32 component) { return !neighbours_of(component).empty(); });
  }

 private:
  [[nodiscard]] u32 size_of(u32 component) const { return system_.components()[component].size; }

  [[nodiscard]] bool is_inside(u32 component) const {
    const Subsystem& extent = system_.components()[component].extent;
    return extent.first >= extent_.first && extent.end <= extent_.end;
  }

  // For each, whether every vector that joins the two has a third party. Of a long vector only the
  // nearest party counts, or a broadcast would give all pairs.
  [[nodiscard]] std::map<u32, bool> neighbours_of(u32 component) const {
    std::map<u32, bool> found;
    if (!is_inside(component)) return found;
    for (const u32 number : system_.components()[component].vectors) {
      const std::vector<Party>& parties = system_.vector(number).parties;
      const auto own = std::ranges::lower_bound(parties, component, {}, &Party::component);
      const auto other =
          std::find_if(std::make_reverse_iterator(own), parties.rend(),
                       [this](const Party& party) { return is_inside(party.component); });
      if (other == parties.rend()) continue;
      found.try_emplace(other->component, true).first->second &= parties.size() > 2;
    }
    return found;
  }

  void add_pairs(u32 component) {
    for (const auto& [other, is_shared] : neighbours_of(component))
      pairs_.emplace(is_shared, u64{size_of(other)} * size_of(component), other, component);
  }

  System& system_;
  u64 most_states_;
  Subsystem extent_;
  std::set<std::tuple<bool, u64, u32, u32>> pairs_;
};

}  // namespace

void minimise_bottom_up(System& system, std::vector<Subsystem> subsystems) {
  const Subsystem whole{0, static_cast<u32>(system.live().size())};
  subsystems.push_back(whole);
  for (u32 slot = 0; slot < whole.end; ++slot) {
    if (std::optional<System::Merger> merger = system.try_merger({slot}, kNone))
      system.merge(std::move(*merger));
  }
  for (const u64 size : kRoundSizes) {
    Strategy strategy(system, size);
    strategy.follow(subsystems);
    strategy.merge_within(whole, size != kRoundSizes.back());
    const u64 components = system.live().size();
    if (components <= 1 || size == kRoundSizes.back() ||
        system.fits(std::min(8 * size, kMostProbed / components)))
      return;
  }
}

}  // namespace statewave::compositional
