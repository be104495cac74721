#include "compiler/logic/mcl_tree.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace statewave::logic {
namespace {

// Pushes negations inwards, and gives each operator of a regular formula an equation or two.
class MclTranslator {
 public:
  explicit MclTranslator(const std::vector<MclNode>& nodes) : nodes_(nodes) {}

  Equations run() {
    result_.root = state(static_cast<u32>(nodes_.size() - 1), true);
    result_.find_blocks();
    return std::move(result_);
  }

 private:
  // What the equations for one modality or fixed point have in common.
  struct Setting {
    bool is_positive;
    Place place;
  };

  struct Binding {
    u32 equation;
    bool is_positive;
    u32 equivalences;
  };

  u32 add(const Equation& equation) {
    result_.all.push_back(equation);
    return static_cast<u32>(result_.all.size() - 1);
  }

  u32 either(u32 left, u32 right, const Setting& setting) {
    return add(
        {setting.is_positive ? Equation::kOr : Equation::kAnd, left, right, 0, setting.place});
  }

  u32 begin_fixed_point(const Place& place) {
    return add({.kind = Equation::kAnd, .place = place});
  }

  u32 end_fixed_point(u32 number, u32 body) {
    result_.all[number].left = result_.all[number].right = body;
    return number;
  }

  static Equation::Sign sign_of(bool is_least) {
    return is_least ? Equation::kLeast : Equation::kGreatest;
  }

  // "equ" needs both polarities of its operands, so each is made once.
  u32 state(u32 number, bool is_positive) {
    const auto [entry, is_new] = known_.try_emplace({number, is_positive});
    if (is_new) entry->second = new_state(nodes_[number], {is_positive, nodes_[number].place});
    return entry->second;
  }

  u32 new_state(const MclNode& node, const Setting& setting) {
    const bool is_positive = setting.is_positive;
    switch (node.kind) {
      case MclNode::kNot:
        return state(node.operands[0], !is_positive);
      case MclNode::kAnd:
      case MclNode::kOr: {
        u32 all = state(node.operands[0], is_positive);
        for (const u32 operand : node.operands | std::views::drop(1)) {
          all = either(all, state(operand, is_positive),
                       {is_positive == (node.kind == MclNode::kOr), node.place});
        }
        return all;
      }
      case MclNode::kEqu:
        return equivalence(node, is_positive);
      case MclNode::kDiamond:
        return path(node.operands[0], state(node.operands[1], is_positive), setting);
      case MclNode::kLoop:
        if (is_nullable(node.operands[0])) break;
        return loop(node, setting);
      case MclNode::kMu: {
        const u32 fixed = begin_fixed_point(node.place);
        bindings_[node.number] = {fixed, is_positive, equivalences_};
        return end_fixed_point(fixed, state(node.operands[0], is_positive));
      }
      case MclNode::kVariable:
        return variable(node, is_positive);
      default:
        break;
    }
    return add({.kind = is_positive ? Equation::kTrue : Equation::kFalse, .place = node.place});
  }

  u32 equivalence(const MclNode& node, bool is_positive) {
    ++equivalences_;
    const auto implication = [&](bool premise) {
      const u32 left = state(node.operands[0], !premise);
      return either(left, state(node.operands[1], premise == is_positive), {true, node.place});
    };
    const u32 forward = implication(true);
    const u32 backward = implication(false);
    --equivalences_;
    return either(forward, backward, {false, node.place});
  }

  u32 loop(const MclNode& node, const Setting& setting) {
    const u32 fixed = begin_fixed_point(node.place);
    result_.all[fixed].is_loop = true;
    result_.all[fixed].sign = sign_of(!setting.is_positive);
    return end_fixed_point(fixed, path(node.operands[0], fixed, setting));
  }

  u32 variable(const MclNode& node, bool is_positive) {
    const Binding& binding = bindings_.at(node.number);
    if (binding.is_positive != is_positive || binding.equivalences != equivalences_) {
      node.place.fail(
          "this variable is negated within its fixed point, by 'not', 'implies' or 'equ'");
    }
    result_.all[binding.equation].sign = sign_of(is_positive);
    return binding.equation;
  }

  // The equation of <R> F, from that of F; or their negations.
  u32 path(u32 number, u32 rest, const Setting& setting) {
    const MclNode& node = nodes_[number];
    switch (node.kind) {
      case MclNode::kAction:
        return add({setting.is_positive ? Equation::kDiamond : Equation::kBox, rest, rest,
                    node.number, setting.place});
      case MclNode::kSequence:
        for (const u32 part : node.operands | std::views::reverse) rest = path(part, rest, setting);
        return rest;
      case MclNode::kChoice: {
        u32 all = path(node.operands[0], rest, setting);
        for (const u32 part : node.operands | std::views::drop(1)) {
          all = either(all, path(part, rest, setting), setting);
        }
        return all;
      }
      default: {
        const u32 again = either(rest, rest, setting);
        const u32 once = path(node.operands[0], again, setting);
        result_.all[again].right = once;
        result_.all[again].sign = sign_of(setting.is_positive);
        return node.kind == MclNode::kStar ? again : once;
      }
    }
  }

  [[nodiscard]] bool is_nullable(u32 number) const {
    const MclNode& node = nodes_[number];
    const auto nullable = [this](u32 part) { return is_nullable(part); };
    if (node.kind == MclNode::kAction) return false;
    if (node.kind == MclNode::kChoice) return std::ranges::any_of(node.operands, nullable);
    return node.kind == MclNode::kStar || std::ranges::all_of(node.operands, nullable);
  }

  const std::vector<MclNode>& nodes_;
  Equations result_;
  std::map<std::pair<u32, bool>, u32> known_;
  std::map<u32, Binding> bindings_;
  u32 equivalences_ = 0;  // Around the present node.
};

}  // namespace

Equations translate(const std::vector<MclNode>& nodes) {
  return MclTranslator(nodes).run();
}

}  // namespace statewave::logic
