#include <fmt/ranges.h>

#include <span>

#include "compiler/ifte/facts.hpp"

namespace statewave::ifte {
namespace {

// The same for every architecture. It restates behaviour.cpp, with a stack in place of the slots.
constexpr std::string_view kScriptBody = R"(datatype Part = main | retry | handler
datatype Mood = recoverable | failing | lost

channel Stop
channel Start, ProvNor_req, ProvNor_resp, ProvAbn_req, ProvAbn_resp : Element
channel AbnNor_req, AbnNor_resp, NorReq_req, NorReq_resp, AbnReq_req, AbnReq_resp : Element
channel Raise, ProvNor_ABNresp, ProvAbn_ABNresp, AbnNor_ABNresp : Element.Exception
channel NorReq_ABNresp, AbnReq_ABNresp : Element.Exception
channel Service_req, Service_resp : Element.Element.Interface
channel Service_ABNresp : Element.Element.Interface.Exception

-- A process is a phase of the element e that has control. It serves interface i, in part p and
-- mood m. The exception x is pending, o holds the replica that is owed a call, if any, and s is the
-- stack of those that wait for a reply.

struck(e, i, m, x) =
  if member(x, masks(e)) then m
  else if m == lost or empty(exits(e, i, x)) then lost else failing

waysOut(e, i, m, x) =
  if m == lost then {}
  else if not empty(exits(e, i, x)) then exits(e, i, x)
  else if m == failing then failures(e, i) else {}

targets(e, i, o) = if empty(o) then calls(e, i) else o

MAIN = [] c : clients @ Start.c -> Client(c)
Client(c) = Stop -> MAIN [] Required(<>, c, no_interface, main, recoverable, {})

Required(s, e, i, p, m, o) =
  [] (b, j) : targets(e, i, o) @ Service_req.e.b.j -> Called(<(e, i, p, m)> ^ s, b, j)

Done(s, b, j) = Return(head(s), tail(s), b, j)
Return((e, i, p, m), s, b, j) = Service_resp.e.b.j -> (
  if member(e, clients) then Client(e)
  else if member(e, opened) then Answered(s, e, i, p, m)
  else if p == handler then Handling(s, e, i, m, no_exception, {})
  else Working(s, e, i))

Signalling(s, b, j, x) = Throw(head(s), tail(s), b, j, x)
owed(e, b, j, x) = if member(x, masks(e)) then {(r, j) | r <- replica(e, b)} else {}
Throw((e, i, p, m), s, b, j, x) = Service_ABNresp.e.b.j.x -> (
  if member(e, clients) then Client(e)
  else if member(e, opened) then Failed(s, e, i, p, struck(e, i, m, x), x, owed(e, b, j, x))
  else Handling(s, e, i, struck(e, i, m, x), x, owed(e, b, j, x)))

Called(s, e, i) =
  ([] x : rejects(e, i) @ Signalling(s, e, i, x))
  [] (if member(e, opened) then ProvNor_req.e -> Normal(s, e, i, main, recoverable)
      else Working(s, e, i))

Working(s, e, i) =
  Done(s, e, i)
  [] ([] x : raises(e, i) @ Raise.e.x -> Handling(s, e, i, struck(e, i, recoverable, x), x, {}))
  [] Required(s, e, i, main, recoverable, {})

Normal(s, e, i, p, m) =
  (if p == main then ProvNor_resp.e -> Done(s, e, i)
   else AbnNor_resp.e -> Handling(s, e, i, m, no_exception, {}))
  [] ([] x : raises(e, i) @ Passing(s, e, i, p, struck(e, i, m, x), x, {}))
  [] ((not empty(calls(e, i))) & NorReq_req.e -> Required(s, e, i, p, m, {}))

Answered(s, e, i, p, m) =
  if p == handler then AbnReq_resp.e -> Handling(s, e, i, m, no_exception, {})
  else NorReq_resp.e -> Normal(s, e, i, p, m)

Failed(s, e, i, p, m, x, o) =
  if p == handler then AbnReq_ABNresp.e.x -> Handling(s, e, i, m, x, o)
  else NorReq_ABNresp.e.x -> Passing(s, e, i, p, m, x, o)

Passing(s, e, i, p, m, x, o) =
  if p == main then ProvNor_ABNresp.e.x -> ProvAbn_req.e -> Handling(s, e, i, m, x, o)
  else AbnNor_ABNresp.e.x -> Handling(s, e, i, m, x, o)

Handling(s, e, i, m, x, o) =
  if not empty(o) then Asking(s, e, i, m, o)
  else (
    (member(e, retrying) & Asking(s, e, i, m, {}))
    [] (if member(e, opened) then Abnormal(s, e, i, m, x)
        else (((m == recoverable) & Done(s, e, i))
              [] ([] y : waysOut(e, i, m, x) @ Signalling(s, e, i, y)))))

Asking(s, e, i, m, o) =
  if member(e, opened)
  then ((not empty(calls(e, i))) & AbnReq_req.e -> Required(s, e, i, handler, m, o))
  else Required(s, e, i, handler, m, o)

Abnormal(s, e, i, m, x) =
  ((m == recoverable) & ProvAbn_resp.e -> Done(s, e, i))
  [] ([] y : waysOut(e, i, m, x) @ ProvAbn_ABNresp.e.y -> Signalling(s, e, i, y))
  [] (member(e, retrying) & AbnNor_req.e -> Normal(s, e, i, retry, m))

-- Property 4.1.
assert MAIN :[deadlock free [F]]

-- Properties 4.3 and 5.4.
Declared = Service_ABNresp?a?b?j?x:allowed(b, j) -> Declared
assert Declared [T= MAIN \ {| Stop, Start, Raise, Service_req, Service_resp,
  ProvNor_req, ProvNor_resp, ProvNor_ABNresp, ProvAbn_req, ProvAbn_resp, ProvAbn_ABNresp,
  AbnNor_req, AbnNor_resp, AbnNor_ABNresp, NorReq_req, NorReq_resp, NorReq_ABNresp,
  AbnReq_req, AbnReq_resp, AbnReq_ABNresp |}
)";

// A function from the keys to a set, with a clause for each key that has members.
std::string as_function(const Facts::Relation& relation) {
  std::map<std::string, std::vector<std::string>> sets;
  for (const std::span<const std::string> tuple : relation.tuples) {
    const std::string rest = fmt::format("{}", fmt::join(tuple.subspan(relation.keys), ", "));
    sets[fmt::format("{}", fmt::join(tuple.first(relation.keys), ", "))].push_back(
        tuple.size() - relation.keys == 1 ? rest : "(" + rest + ")");
  }
  std::string text = fmt::format("\n-- {}\n", relation.meaning);
  if (relation.keys == 0)
    return text + fmt::format("{} = {{{}}}\n", relation.name, fmt::join(sets[""], ",\n  "));
  for (const auto& [key, members] : sets)
    text += fmt::format("{}({}) = {{{}}}\n", relation.name, key, fmt::join(members, ",\n  "));
  return text + fmt::format("{}({}) = {{}}\n", relation.name,
                            fmt::join(std::vector<std::string>(relation.keys, "_"), ", "));
}

}  // namespace

std::string write_csp(const Facts& facts) {
  std::string text =
      "-- Written by statewave from an architecture of fault-tolerant elements.\n"
      "-- \"Stop stays reachable\" is the CTL formula AG EF e(Stop).\n\n";
  for (const auto& [name, members] : facts.types)
    text += fmt::format("datatype {} = {}\n", name, fmt::join(members, "\n  | "));
  for (const Facts::Relation& relation : facts.relations) text += as_function(relation);
  return text + "\n" + std::string(kScriptBody);
}

}  // namespace statewave::ifte
