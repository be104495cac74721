// The values that a variable is tried with when nothing gives it one.
#pragma once

#include <unordered_map>

#include "compiler/lotos/program.hpp"
#include "compiler/lotos/rewriter.hpp"

namespace statewave::lotos {

// Calls `see` with each way to take one item of each list.
void for_each_combination(const std::vector<const std::vector<u32>*>& lists,
                          const std::function<void(const std::vector<u32>&)>& see);

// A domain is the values of a sort, less those that the conditions of some sites rule out. They are
// listed only when they are asked for.
class Domains {
 public:
  Domains(const Program& program, Rewriter& rewriter, ReadContext& context)
      : program_(program), algebra_(program.algebra), rewriter_(rewriter), context_(context) {}

  u32 domain_of(const Variable& variable, const Frame& frame);
  u32 intersect(u32 domain, u32 other);

  // Sorted. Throws InputError.
  const std::vector<Value>& values_in(u32 domain);

  bool is_listed(u32 sort, Value value);

  [[nodiscard]] const Place& place_of(u32 domain) const;

 private:
  struct Listing {
    std::vector<Value> values;
    std::string obstacle;  // Why there are none.
  };

  [[nodiscard]] const Site& site_of(u32 test) const { return program_.sites[tests_[test][0]]; }
  bool passes(u32 test, Value value);

  const Listing& list(u32 sort);
  Listing find_values(u32 sort);
  std::optional<Listing> iterate(u32 sort);
  Listing construct(u32 sort, const std::vector<u32>& constructors);
  [[nodiscard]] bool is_natural(u32 sort, const std::vector<u32>& constructors) const;

  const Program& program_;
  const Algebra& algebra_;
  Rewriter& rewriter_;
  ReadContext& context_;
  Tuples tests_;    // A site, and the values that its tests read.
  Tuples domains_;  // Sorted lists of those.
  std::unordered_map<u32, std::vector<Value>> values_;
  std::unordered_map<u32, Listing> listings_;
  std::map<u32, Value> last_naturals_;  // Of the sorts that are listed only in part.
  std::set<const Site*> warned_;
};

}  // namespace statewave::lotos
