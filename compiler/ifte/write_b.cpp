#include <fmt/ranges.h>

#include "compiler/ifte/facts.hpp"

namespace statewave::ifte {
namespace {

// The same for every architecture. It restates behaviour.cpp, with a stack in place of the slots.
constexpr std::string_view kMachineBody = R"(
DEFINITIONS
  CLOSED == (current /: opened);
  WORKING == (CLOSED & phase : {called, normal});
  HANDLING == (phase = handling & owed = nobody);
  CALLS == calls[{current |-> serving}];
  /* The elements and interfaces that may be called now. */
  TARGETS == (IF phase = required or WORKING or (CLOSED & phase = handling)
    THEN (IF owed /= nobody THEN {owed |-> owed_on}
      ELSE (IF phase /= handling or current : retrying THEN CALLS ELSE {} END) END)
    ELSE {} END);
  WAYS_OUT == (IF mood = lost THEN {}
    ELSE (IF exits[{current |-> serving |-> pending}] /= {}
      THEN exits[{current |-> serving |-> pending}]
      ELSE (IF mood = failing THEN failures[{current |-> serving}] ELSE {} END) END) END);
  /* The exceptions that the caller may get now. */
  SIGNALS == (IF phase = called THEN rejects[{current |-> serving}]
    ELSE (IF phase = signalling THEN {pending}
      ELSE (IF CLOSED & HANDLING THEN WAYS_OUT ELSE {} END) END) END);
  /* The mood of an element after an exception. */
  STRUCK(who, on, was, what) == (IF who |-> what : masks THEN was
    ELSE (IF was = lost or exits[{who |-> on |-> what}] = {} THEN lost ELSE failing END) END);
  RAISE(what) == BEGIN pending := what || mood := STRUCK(current, serving, mood, what) END;
  ESCAPES(what) == ((phase = normal & current |-> serving |-> what : raises) or
    (phase = passing & what = pending));
  POP == BEGIN
    callers := front(callers) || servings := front(servings) || parts := front(parts) ||
    moods := front(moods) || current := last(callers) || serving := last(servings)
  END

/* The element that has control, and in four sequences those that wait for a reply. */
VARIABLES current, serving, phase, part, mood, pending, owed, owed_on,
  callers, servings, parts, moods

INVARIANT
  current : Element & serving : Interface & phase : Phase & part : Part & mood : Mood &
  pending : Exception & owed : Element & owed_on : Interface &
  callers : seq(Element) & servings : seq(Interface) & parts : seq(Part) & moods : seq(Mood) &
  /* Properties 4.3 and 5.4. */
  SIGNALS <: allowed[{current |-> serving}]

INITIALISATION
  current := nobody || serving := no_interface || phase := idle || part := main ||
  mood := recoverable || pending := no_exception || owed := nobody || owed_on := no_interface ||
  callers := [] || servings := [] || parts := [] || moods := []

OPERATIONS
  Start(who) = SELECT phase = idle & who : clients THEN current := who || phase := normal END;

  Stop = SELECT current : clients THEN current := nobody || phase := idle END;

  Service_req(caller, callee, on) = SELECT caller = current & callee |-> on : TARGETS THEN
    callers := callers <- current || servings := servings <- serving ||
    parts := parts <- part || moods := moods <- mood ||
    current := callee || serving := on || phase := called || part := main ||
    mood := recoverable || pending := no_exception || owed := nobody || owed_on := no_interface
  END;

  Service_resp(caller, callee, on) =
  SELECT callers /= [] & (phase = done or WORKING or (CLOSED & HANDLING & mood = recoverable)) &
    caller : callers[{size(callers)}] & callee = current & on = serving
  THEN
    POP || part := last(parts) || mood := last(moods) || pending := no_exception ||
    IF caller : opened THEN phase := answered
    ELSIF last(parts) = handler THEN phase := handling
    ELSE phase := normal END
  END;

  Service_ABNresp(caller, callee, on, what) =
  SELECT what : SIGNALS & caller : callers[{size(callers)}] & callee = current & on = serving THEN
    POP ||
    IF caller : clients THEN
      phase := normal || part := main || mood := recoverable || pending := no_exception
    ELSE
      pending := what || mood := STRUCK(caller, last(servings), last(moods), what) ||
      IF caller : opened THEN phase := failed || part := last(parts)
      ELSE phase := handling || part := handler END ||
      IF caller |-> what : masks & caller |-> callee : dom(replica)
      THEN owed := replica(caller |-> callee) || owed_on := on END
    END
  END;

  Raise(who, what) = SELECT WORKING & who = current & what : raises[{current |-> serving}]
  THEN RAISE(what) || phase := handling || part := handler END;

  ProvNor_req(who) = SELECT phase = called & current : opened & who = current
  THEN phase := normal END;

  ProvNor_resp(who) = SELECT phase = normal & part = main & current : opened & who = current
  THEN phase := done END;

  ProvNor_ABNresp(who, what) =
  SELECT part = main & current : opened & who = current & what : Exception & ESCAPES(what)
  THEN RAISE(what) || phase := raised END;

  ProvAbn_req(who) = SELECT phase = raised & who = current
  THEN phase := handling || part := handler END;

  ProvAbn_resp(who) = SELECT HANDLING & mood = recoverable & current : opened & who = current
  THEN phase := done || part := main || pending := no_exception END;

  ProvAbn_ABNresp(who, what) = SELECT HANDLING & current : opened & who = current & what : WAYS_OUT
  THEN phase := signalling || part := main || mood := recoverable || pending := what END;

  AbnNor_req(who) = SELECT HANDLING & current : opened & current : retrying & who = current
  THEN phase := normal || part := retry || pending := no_exception END;

  AbnNor_resp(who) = SELECT phase = normal & part = retry & who = current
  THEN phase := handling || part := handler END;

  AbnNor_ABNresp(who, what) = SELECT part = retry & who = current & what : Exception & ESCAPES(what)
  THEN RAISE(what) || phase := handling || part := handler END;

  NorReq_req(who) = SELECT phase = normal & current : opened & CALLS /= {} & who = current
  THEN phase := required END;

  NorReq_resp(who) = SELECT phase = answered & part /= handler & who = current
  THEN phase := normal END;

  NorReq_ABNresp(who, what) =
  SELECT phase = failed & part /= handler & who = current & what = pending
  THEN phase := passing END;

  AbnReq_req(who) = SELECT phase = handling & current : opened &
    (owed /= nobody or current : retrying) & CALLS /= {} & who = current
  THEN phase := required || pending := no_exception END;

  AbnReq_resp(who) = SELECT phase = answered & part = handler & who = current
  THEN phase := handling END;

  AbnReq_ABNresp(who, what) =
  SELECT phase = failed & part = handler & who = current & what = pending
  THEN phase := handling END
END
)";

// The keys together map to the other fields together.
template <class Fields>
std::string paired(const Fields& fields, std::size_t keys, std::string_view sign) {
  const auto middle = fields.begin() + static_cast<std::ptrdiff_t>(keys);
  if (keys == 0 || middle + 1 == fields.end()) return fmt::format("{}", fmt::join(fields, sign));
  return fmt::format("{}{}({})", fmt::join(fields.begin(), middle, sign), sign,
                     fmt::join(middle, fields.end(), sign));
}

}  // namespace

std::string write_b(const Facts& facts) {
  std::string text = fmt::format(
      "/* Written by statewave from an architecture of fault-tolerant elements.\n"
      "   \"Stop stays reachable\" is the CTL formula AG EF e(Stop). */\nMACHINE {}\n\nSETS\n",
      facts.name);
  for (const auto& [name, members] : facts.types)
    text += fmt::format("  {} = {{\n    {}}};\n", name, fmt::join(members, ",\n    "));
  text +=
      "  Phase = {idle, called, normal, required, answered, failed, passing, raised, handling,\n"
      "    done, signalling};\n  Part = {main, retry, handler};\n"
      "  Mood = {recoverable, failing, lost}\n";
  std::vector<std::string> names;
  std::vector<std::string> properties;
  for (const Facts::Relation& relation : facts.relations) {
    std::vector<std::string> tuples;
    tuples.reserve(relation.tuples.size());
    for (const Facts::Tuple& tuple : relation.tuples)
      tuples.push_back("\n    " + paired(tuple, relation.keys, " |-> "));
    names.push_back(relation.name);
    properties.push_back(
        fmt::format("  /* {0} */\n  {1} <: {2} &\n  {1} = {{{3}}}", relation.meaning, relation.name,
                    paired(relation.types, relation.keys, " * "), fmt::join(tuples, ",")));
  }
  return text + fmt::format("\nCONSTANTS\n  {}\n\nPROPERTIES\n{}\n{}", fmt::join(names, ", "),
                            fmt::join(properties, " &\n"), kMachineBody);
}

}  // namespace statewave::ifte
