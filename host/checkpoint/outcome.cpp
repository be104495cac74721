#include "host/checkpoint/outcome.hpp"

#include <nlohmann/json.hpp>

#include "host/checkpoint/records.hpp"

// A list of no item or one.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& list, const std::optional<T>& value) {
    list = json::array();
    if (value) list.push_back(*value);
  }
  static void from_json(const json& list, std::optional<T>& value) {
    if (!list.empty()) value = list.at(0).get<T>();
  }
};

namespace statewave {

// These names, and the values of the enumerations, are in users' files. A member that a file lacks
// keeps its default.
// NOLINTBEGIN(misc-use-internal-linkage): the library finds them by their arguments' namespace.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Arrow, kind, ends, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TraceStep, label, changes, hides, parties, arrows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Counterexample, initial, steps, detail, has_state,
                                                loop_start, is_scouted, lifelines, refused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Counts, states, transitions, depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CheckResult, name, kind, verdict, counterexample,
                                                assertion, witness, is_vacuous)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Evaluation, answers, transitions, state_bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Resources, on_gpu, processor, backend_reason,
                                                memory_budget, store_bytes, set_bytes, disk_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SearchResult, verdict, stop, obstacle, counts,
                                                evaluation, checks, never_fired, fired, is_explored,
                                                resources, level_widths, fired_actions,
                                                unfired_actions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ModelSummary::Component, name, states)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ModelSummary, components, bits, rules, tables,
                                                has_evaluator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Diagnostic, message, file, line, column, before,
                                                after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outcome, result, model, warnings)
// NOLINTEND(misc-use-internal-linkage)

namespace {

std::string outcome_name(const std::string& search) {
  return search + "-outcome";
}

}  // namespace

void save_outcome(Archive& archive, const std::string& search, const Network& network,
                  const Outcome& outcome) {
  archive.commit([&] {
    std::string bytes;
    nlohmann::json::to_cbor(outcome, bytes);
    Numbers numbers;
    put_bytes(numbers, bytes);
    archive.append(outcome_name(search), kFingerprint, Numbers{fingerprint(network)});
    archive.append(outcome_name(search), kOutcome, numbers);
    archive.drop(search);
  });
}

std::optional<Outcome> find_outcome(const Archive& archive, const std::string& search,
                                    const Network& network) {
  std::optional<Outcome> outcome;
  archive.for_each_record(outcome_name(search), [&](const Archive::Record& record) {
    const Numbers numbers = record.read();
    NumberReader reader(numbers);
    if (record.kind == kFingerprint) confirm_fingerprint(archive, reader, network);
    if (record.kind != kOutcome) return;
    outcome = nlohmann::json::from_cbor(reader.bytes()).get<Outcome>();
    for (Diagnostic& warning : outcome->warnings) warning.severity = Diagnostic::kWarning;
    outcome->result.resumed_states = outcome->result.counts.states;
  });
  return outcome;
}

}  // namespace statewave
