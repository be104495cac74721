// Types, and the values that their equations give.
#include "tests/lotos/behaving.hpp"

namespace statewave::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class LotosData : public Behaving {
 protected:
  // Or the message that refuses it.
  std::string value(const std::string& expression, const std::string& types = "") {
    const std::string text = runs("s.lotos", lotos("a !" + expression + "; stop", types));
    return text.starts_with("A !") ? text.substr(3) : text;
  }

  std::string values(const std::string& sort, const std::string& types) {
    return runs("s.lotos", lotos("a ?x : " + sort + "; stop", types));
  }
};

TEST_F(LotosData, TheLibrariesCompute) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"1 + 2 * 3", "9"},
      {"2 ** 5 - 3 !0 ** 0", "29 !1"},
      {"7 div 2 !7 mod 2 !Succ (0)", "3 !1 !1"},
      {"min (2, 3) !max (2, 3) !gcd (4, 6) !scm (4, 6)", "2 !3 !2 !12"},
      {"1 lt 2 !2 le 2 !2 gt 2 !1 ge 2 !1 eq 1 !1 ne 1", "TRUE !TRUE !FALSE !FALSE !TRUE !FALSE"},
      {"2<2 !2<=1 !3>2 !2>=2 !1==2 !1<>2", "FALSE !FALSE !TRUE !TRUE !FALSE !TRUE"},
      {"true and false !true or false !true xor true !not (false)", "FALSE !TRUE !FALSE !TRUE"},
      {"true implies false !false implies false !false iff false", "FALSE !TRUE !TRUE"},
      {"1 - 2", "3:4: 1 - 2 is no natural number"},
      {"1 mod 0", "3:4: division by zero"},
      {"9 ** (9 * 9)", "3:4: this number is past the limit of 2147483647"},
  };
  for (const auto& [text, result] : cases) EXPECT_EQ(value(text), result);
}

TEST_F(LotosData, NaturalNumberLeavesRoomForOnesOwnNumerals) {
  EXPECT_EQ(runs("s.lotos", R"(specification S [a] : noexit library NATURALNUMBER endlib
    type More is NaturalNumber opns 1, 2 : -> Nat  _-_ : Nat, Nat -> Nat  is_one : Nat -> Bool
      eqns forall m, n : Nat
      ofsort Nat 1 = Succ (0); 2 = Succ (1); Succ (m) - Succ (n) = m - n; m - 0 = m; 0 - n = 0
      ofsort Bool is_one (1) = true; is_one (n) = false
    endtype behaviour a !1 - 2 !is_one (2 - 1) !is_one (2); stop endspec)"),
            "A !0 !TRUE !FALSE");
}

TEST_F(LotosData, TheFirstEquationWhosePremisesHoldWins) {
  const std::string types =
      R"(type T is Natural opns f : Nat, Nat -> Nat eqns forall x, y : Nat ofsort Nat
    f (x, x) = 0;  x > 5, y = 1 => f (x, y) = 1;  f (Succ (x), y) = x + 2; endtype)";
  EXPECT_EQ(value("f (7, 7) !f (7, 1) !f (7, 2) !f (3, 1)", types), "0 !1 !8 !4");
  EXPECT_EQ(value("f (0, 1)", types), "4:4: no equation gives a value to F (0, 1)");
}

TEST_F(LotosData, OverloadsAreResolvedByArgumentsAndResults) {
  const std::string types =
      "type T is Natural sorts Bit, Set opns 0, 1 : -> Bit  {} : -> Set  _+_ : Set, Bit -> Set  "
      "size : Set -> Nat eqns forall s : Set, b : Bit ofsort Nat size ({}) = 0; size (s + b) = "
      "size (s) + 1 endtype";
  EXPECT_EQ(value("size ({} + 0 + 1) + 1 !{} + 1 !1 of Bit", types), "3 !+ ({}, 1) !1");
  EXPECT_THAT(value("1", types), StartsWith("3:4: '1' has several meanings"));
  EXPECT_THAT(value("2 of Bit", types), StartsWith("3:9: '2' is of sort NAT"));
}

TEST_F(LotosData, AnInnerTypeHidesWhatIsAlike) {
  const auto type = [](int result) {
    return fmt::format(" type T is Natural opns k : -> Nat eqns ofsort Nat k = {} endtype", result);
  };
  EXPECT_EQ(runs("s.lotos", lotos("a !k; P [a] where process P [g] : noexit := g !k; stop where" +
                                      type(2) + " endproc",
                                  type(1))),
            "A !1, A !2");
}

constexpr const char* kBoundedStack = R"(
  type Stack is Boolean, Natural formalsorts Item formalopns room : -> Nat  _same_ : Item, Item -> Bool
    formaleqns forall x : Item ofsort Bool x same x = true
    sorts Stack
    opns empty (*! constructor *) : -> Stack  push (*! constructor *) : Item, Stack -> Stack
         depth : Stack -> Nat  full : Stack -> Bool  has : Stack, Item -> Bool
    eqns forall x, y : Item, s : Stack
      ofsort Nat depth (empty) = 0; depth (push (x, s)) = depth (s) + 1
      ofsort Bool full (s) = depth (s) eq room; has (empty, x) = false; has (push (y, s), x) = (x same y) or has (s, x)
  endtype
  type Flags is Flags0 renamedby sortnames Flags for Stack opnnames none for empty endtype
  type Flags0 is Stack actualizedby Natural using sortnames Bool for Item opnnames 1 for room _iff_ for _same_ endtype
  type Numbers is Stack actualizedby Natural using sortnames Nat for Item Numbers for Stack opnnames 2 for room, eq for same endtype)";

TEST_F(LotosData, EachActualisationHasItsOwnEquations) {
  EXPECT_EQ(value("full (push (true, none)) !full (push (1, empty)) !has (push (1, push (2, "
                  "empty)), 2) !push (false, none)",
                  kBoundedStack),
            "TRUE !FALSE !TRUE !PUSH (FALSE, NONE)");
  EXPECT_THAT(value("room", kBoundedStack), HasSubstr("no variable or constant 'room'"));
}

TEST_F(LotosData, ARenamedBuiltInSortIsAnotherSort) {
  const std::string types =
      "type Id is Natural renamedby sortnames Id for Nat opnnames next for Succ endtype "
      "type Flag is Boolean renamedby sortnames Flag for Bool opnnames on for true off for false "
      "endtype";
  EXPECT_EQ(value("(2 of Id) + 1 !not (on)", types), "3 !OFF");
  EXPECT_EQ(runs("s.lotos", lotos("a !1 of Id; stop || a !1 of Nat; stop", types)), "");
}

TEST_F(LotosData, FiniteSortsAreListedFromTheirConstructors) {
  EXPECT_EQ(
      values("P",
             "type T is Boolean sorts C, P opns x, y : -> C  none : -> P  pair : C, Bool -> P "
             "first : -> P eqns ofsort P first = none endtype"),
      "A !NONE | A !PAIR (X, FALSE) | A !PAIR (X, TRUE) | A !PAIR (Y, FALSE) | A !PAIR (Y, TRUE)");
  EXPECT_EQ(
      values("M",
             "type T is sorts M opns z : -> M  s : M -> M eqns ofsort M s (s (s (z))) = z endtype"),
      "A !S (S (Z)) | A !S (Z) | A !Z");
  EXPECT_THAT(values("E", "type T is sorts E endtype"),
              HasSubstr("the sort E has no constructors"));
  EXPECT_THAT(values("U", "type T is sorts U, V opns u : -> U  f : V -> U  g : U -> V endtype"),
              HasSubstr("is recursive"));
}

TEST_F(LotosData, ASpelledOutNatIsListedLikeTheBuiltInOne) {
  EXPECT_EQ(runs("s.lotos", R"(specification S [a] : noexit library BOOLEAN endlib
    type N is Boolean sorts Nat opns 0 : -> Nat  succ : Nat -> Nat  small : Nat -> Bool
      eqns forall n : Nat ofsort Bool small (succ (succ (n))) = false; small (n) = true endtype
    behaviour a ?n : Nat [small (n)]; stop endspec)"),
            "A !0 | A !SUCC (0)");
}

TEST_F(LotosData, IteratedByMayNameOperations) {
  const auto type = [](const std::string& notes) {
    return "type T is sorts C (*! implementedby C_C " + notes +
           " *) opns x (*! implementedby C_X constructor *), y (*! constructor *), z (*! "
           "constructor *) : -> C "
           "skip : C -> C eqns ofsort C skip (x) = z endtype";
  };
  EXPECT_EQ(values("C", type("iteratedby C_X and skip")), "A !X | A !Z");
  EXPECT_EQ(values("C", type("iteratedby C_FIRST and C_NEXT")), "A !X | A !Y | A !Z");
  folder.write("s.t", "");
  EXPECT_THAT(values("C", type("iteratedby C_FIRST and C_NEXT")),
              HasSubstr("its iterator is written in C"));
}

TEST_F(LotosData, RewritingThatDoesNotEndIsALocatedError) {
  const auto type = [](const std::string& equations) {
    return "type T is Natural opns f : Nat -> Nat eqns forall n : Nat ofsort Nat " + equations +
           " endtype";
  };
  EXPECT_THAT(value("f (1)", type("f (n) = f (n)")),
              ContainsRegex("^2:78: rewriting does not end: F .1. needs its own"));
  EXPECT_THAT(value("f (1)", type("f (n) = f (n + 1)")),
              ContainsRegex("^2:.*rewriting does not end"));
  EXPECT_EQ(value("f (9 ** 4)", type("f (0) = 0; f (Succ (n)) = f (n) + 2")), "13122");
}

TEST_F(LotosData, AValueTooLargeToWriteIsRefused) {
  EXPECT_THAT(value("big (9 * 9)",
                    "type T is Natural sorts Tree opns leaf : -> Tree  node : Tree, Tree -> Tree  "
                    "big : Nat -> Tree "
                    "eqns forall n : Nat ofsort Tree big (0) = leaf; big (Succ (n)) = node (big "
                    "(n), big (n)) endtype"),
              StartsWith("3:4: this value has more than"));
}

TEST_F(LotosData, ATypeThatForgetsAnImportGetsAWarning) {
  EXPECT_EQ(value("f (x)",
                  "type T is sorts C opns x : -> C  f : C -> Bool eqns ofsort Bool f (x) = not "
                  "(true) endtype"),
            "FALSE");
  EXPECT_THAT(warnings(), HasSubstr("does not import"));
}

TEST_F(LotosData, RefusesBadTypesAtTheirFault) {
  const std::string head =
      "type T is Natural opns f : Nat -> Nat eqns forall m, n : Nat ofsort Nat ";
  const std::vector<std::pair<std::string, const char*>> cases{
      {"type T is U endtype", "2:11: there is no type 'U'"},
      {"type T is U endtype type U is T endtype", "2:31: the type 'T' depends on itself"},
      {"type T is endtype type t is endtype", "2:24: the type 't' is defined twice"},
      {"type T is opns _f_ : Nat -> Nat endtype", "2:16: an infix operation takes two"},
      {"type T is opns k (*! constructor *) : -> Nat endtype", "2:16: a built-in sort cannot"},
      {"type T is Natural renamedby sortnames A for B endtype", "2:45: the type has no sort 'B'"},
      {"type T is formalsorts F endtype type U is T actualizedby Boolean using sortnames Nat for F "
       "endtype",
       "2:82: the actual types have no sort 'Nat'"},
      {head + "f (m) = n endtype", "2:81: 'n' is not on the left side"},
      {head + "f (m + n) = n endtype", "2:78: '+' is no constructor"},
      {head + "m + 0 = m endtype", "2:75: equations rewrite from left to right"},
      {head + "f (m) = true endtype", "2:81: 'true' is of sort BOOL, where NAT is needed"},
      {head + "f (m); endtype", "2:78: expected '='"},
  };
  for (const auto& [types, message] : cases) EXPECT_THAT(value("true", types), StartsWith(message));
  EXPECT_EQ(value("f (1)", "type T is opns f (*! external *) : Nat -> Nat endtype"),
            "3:4: 'f' is written in C, which is not supported");
}

}  // namespace
}  // namespace statewave::testing
