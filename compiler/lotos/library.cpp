#include "compiler/lotos/library.hpp"

namespace statewave::lotos {
namespace {

// A profile has a letter for each argument and then for the result: B or N. It is infix if it
// starts with '_'.
struct LibraryOperation {
  std::string_view name;
  std::string_view profile;
  Builtin builtin;
};

struct LibraryType {
  Specification::Library library;
  std::string_view name;
  std::vector<LibraryOperation> operations;
  SortDeclaration::Kind sort = SortDeclaration::kPlain;  // If it has none of its own.
};

// Each imports the one before.
std::vector<LibraryType> list_library_types() {
  using enum Builtin;
  std::vector<LibraryType> types{{Specification::kBooleans,
                                  "BOOLEAN",
                                  {{"FALSE", "B", kFalse},
                                   {"TRUE", "B", kTrue},
                                   {"NOT", "BB", kNot},
                                   {"AND", "_BBB", kAnd},
                                   {"OR", "_BBB", kOr},
                                   {"XOR", "_BBB", kUnequal},
                                   {"IMPLIES", "_BBB", kImplies},
                                   {"IFF", "_BBB", kEqual},
                                   {"EQ", "_BBB", kEqual},
                                   {"NE", "_BBB", kUnequal}},
                                  SortDeclaration::kBoolean},
                                 {Specification::kNaturalNumbers,
                                  "BASICNATURALNUMBER",
                                  {{"0", "N", kDigit},
                                   {"SUCC", "NN", kSuccessor},
                                   {"+", "_NNN", kSum},
                                   {"*", "_NNN", kProduct},
                                   {"**", "_NNN", kPower}},
                                  SortDeclaration::kNatural},
                                 {Specification::kNaturalNumbers,
                                  "NATURALNUMBER",
                                  {{"EQ", "_NNB", kEqual},
                                   {"NE", "_NNB", kUnequal},
                                   {"LT", "_NNB", kLess},
                                   {"LE", "_NNB", kAtMost},
                                   {"GT", "_NNB", kGreater},
                                   {"GE", "_NNB", kAtLeast}}},
                                 {Specification::kNaturals,
                                  "NATURAL",
                                  {{"MIN", "NNN", kMinimum},
                                   {"MAX", "NNN", kMaximum},
                                   {"GCD", "NNN", kCommonDivisor},
                                   {"SCM", "NNN", kCommonMultiple},
                                   {"-", "_NNN", kDifference},
                                   {"DIV", "_NNN", kQuotient},
                                   {"MOD", "_NNN", kRemainder},
                                   {"==", "_NNB", kEqual},
                                   {"<>", "_NNB", kUnequal},
                                   {"<", "_NNB", kLess},
                                   {"<=", "_NNB", kAtMost},
                                   {">", "_NNB", kGreater},
                                   {">=", "_NNB", kAtLeast}}}};
  for (const char& digit : std::string_view("123456789")) {
    types.back().operations.push_back({{&digit, 1}, "N", kDigit});
  }
  return types;
}

}  // namespace

Specification::Library library_named(std::string_view name) {
  for (const LibraryType& type : list_library_types()) {
    if (type.name == name) return type.library;
  }
  return Specification::kNoLibrary;
}

std::vector<TypeDefinition> library_types(Specification::Library library, const Place& place) {
  const auto sort = [&](bool is_boolean) { return Name{is_boolean ? "BOOL" : "NAT", place}; };
  std::vector<TypeDefinition> types;
  for (const LibraryType& entry : list_library_types()) {
    if (entry.library > library) break;
    TypeDefinition type{{std::string(entry.name), place}};
    if (!types.empty()) type.imports = {types.back().name};
    if (entry.sort != SortDeclaration::kPlain) {
      type.sorts.push_back(
          {.name = sort(entry.sort == SortDeclaration::kBoolean), .kind = entry.sort});
    }
    for (auto [name, profile, builtin] : entry.operations) {
      OperationDeclaration operation{.name = {std::string(name), place},
                                     .is_infix = profile.starts_with('_'),
                                     .result = sort(profile.ends_with('B')),
                                     .builtin = builtin};
      if (builtin == Builtin::kDigit) operation.digit = static_cast<u32>(name[0] - '0');
      profile.remove_prefix(operation.is_infix ? 1 : 0);
      profile.remove_suffix(1);
      for (const char letter : profile) operation.arguments.push_back(sort(letter == 'B'));
      type.operations.push_back(std::move(operation));
    }
    types.push_back(std::move(type));
  }
  return types;
}

}  // namespace statewave::lotos
