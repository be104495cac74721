// The temporal properties that a model is checked against.
#pragma once

#include <variant>

#include "compiler/logic/ltl.hpp"
#include "compiler/logic/mcl.hpp"
#include "compiler/logic/pattern.hpp"
#include "compiler/logic/tctl.hpp"
#include "compiler/network/network.hpp"

namespace statewave::logic {

struct Property {
  std::string name;
  std::variant<Mcl, Ltl, Pattern, Tctl> formula;

  [[nodiscard]] const char* kind() const {
    if (std::holds_alternative<Tctl>(formula)) return "tctl";
    return std::holds_alternative<Ltl>(formula) ? "ltl" : "formula";
  }
};

// Whatever reads or attaches throws InputError.
class Specification : public std::enable_shared_from_this<Specification> {
 public:
  // The context must outlive it.
  explicit Specification(ReadContext& context) : context_(context) {}

  void read_file(const std::filesystem::path& path);
  void read_formula(const std::string& ltl);

  // Those that come with a model. Only one that the user wrote gets warnings.
  void add_pattern(const std::string& name, Source text, bool is_users = false);

  // Gives the network, and those that it is deepened to, these properties. Without any, it gets the
  // model's own. A compositional check gets the reduced network.
  Network attach(Network network);

  [[nodiscard]] const std::vector<Property>& properties() const { return properties_; }
  [[nodiscard]] bool is_fair() const { return context_.settings.is_fair; }

  // Whether the user has named them, and so they take the place of the check for deadlock.
  [[nodiscard]] bool is_given() const { return is_given_; }

  void warn(const Place& place, const std::string& message) const;

 private:
  void read_assertions(const Network& network);
  void monitor_if_safety(Network& network) const;

  ReadContext& context_;
  std::deque<Source> sources_;
  std::vector<Property> properties_;
  bool is_given_ = false;
  std::set<const Source*> unspoken_;
};

}  // namespace statewave::logic
