#include <nlohmann/json.hpp>
#include <utility>

#include "host/report/report.hpp"

namespace statewave {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

// The names are distinct, so the linear search of an insertion by key is spared.
Json as_object(const Assignments& assignments) {
  Json::object_t object;
  object.reserve(assignments.size());
  for (const auto& [name, value] : assignments) object.emplace_back(name, value);
  return object;
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// An object with a member a line, left open for one more.
void open_object(const Json& object, std::string_view indent, std::ostream& out) {
  const char* separator = "{\n";
  for (const auto& member : object.items()) {
    out << std::exchange(separator, ",\n") << indent << dump(member.key()) << ": "
        << dump(member.value());
  }
}

void write_check(const CheckResult& check, std::ostream& out) {
  Json json{{"name", check.name}, {"kind", check.kind}, {"verdict", name_of(check.verdict)}};
  if (!check.component.empty()) json["component"] = check.component;
  if (check.assertion) json["assertion"] = *check.assertion;
  if (check.counts) {
    json["states"] = check.counts->states;
    json["transitions"] = check.counts->transitions;
    json["depth"] = check.counts->depth;
  }
  if (check.is_vacuous) json["vacuous"] = true;
  const std::optional<Counterexample>& run =
      check.counterexample ? check.counterexample : check.witness;
  if (run && run->loop_start) json["loop_start"] = *run->loop_start;
  if (run && run->is_scouted) json["scouted"] = true;
  if (run) json["detail"] = run->detail;
  if (run && run->has_state) json["initial"] = as_object(run->initial);
  open_object(json, "    ", out);
  if (run && run->has_state) {
    out << ",\n    " << dump(check.counterexample ? "trace" : "witness") << ": [";
    const char* separator = "\n      ";
    for (const TraceStep& step : run->steps) {
      Json line{{"label", step.label}};
      if (!step.hides.empty()) line["hides"] = step.hides;
      line["changes"] = as_object(step.changes);
      out << std::exchange(separator, ",\n      ") << dump(line);
    }
    out << ']';
  }
  out << "\n  }";
}

Json as_json(const Diagnostic& diagnostic) {
  Json json{{"severity", diagnostic.severity_name()}};
  if (!diagnostic.file.empty()) {
    json["file"] = diagnostic.file;
    json["line"] = diagnostic.line;
    json["column"] = diagnostic.column;
  }
  json["message"] = diagnostic.message;
  return json;
}

Json as_json(const RankShare& share) {
  return {{"backend", share.on_gpu ? "gpu" : "cpu"},
          {"states", share.states},
          {"peak_bytes", share.peak_bytes},
          {"sent_bytes", share.sent_bytes}};
}

Json as_json(const Input& input) {
  return {{"file", input.file.string()}, {"digest", input.digest}};
}

Json as_json(const ModelSummary::Component& component) {
  return {{"name", component.name}, {"states", component.states}};
}

Json as_json(const OutlineEntry& entry, std::optional<Verdict> verdict) {
  if (!entry.shares.empty()) return {{"path", entry.path}, {"shares", entry.shares}};
  Json json{{"path", entry.path},
            {"interfaces", as_object(entry.interfaces)},
            {"bindings", Json::array()},
            {"attributes", as_object(entry.attributes)}};
  for (const auto& [client, server] : entry.bindings) {
    json["bindings"].push_back({{"client", client}, {"server", server}});
  }
  if (verdict) json.update({{"verdict", name_of(*verdict)}, {"checked_as", entry.checked_as}});
  return json;
}

template <class T>
Json as_array(const std::vector<T>& items) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(as_json(item));
  return array;
}

}  // namespace

void write_check_as_json(const CheckResult& check, std::ostream& out) {
  write_check(check, out);
}

void write_json(const Report& report, std::ostream& out) {
  const SearchResult& search = report.search;
  const bool searched = report.model && search.verdict != Verdict::kError;
  Json json{{"format", kFormatVersion},
            {"verdict", name_of(search.verdict)},
            {"complete", searched && search.stop == Stop::kNone}};
  if (search.stop != Stop::kNone) json["stopped"] = name_of(search.stop);
  if (report.is_compositional) json["compositional"] = true;
  if (!search.obstacle.empty()) json["obstacle"] = search.obstacle;
  if (report.written)
    json["written"] = {{"states", report.written->states},
                       {"transitions", report.written->transitions}};
  if (!report.values.empty()) json["values"] = report.values;
  json["backend"] = search.resources.on_gpu ? "gpu" : "cpu";
  if (searched) {
    json["backend_reason"] = search.resources.backend_reason;
    json["processor"] = search.resources.processor;
  }
  json["states"] = search.counts.states;
  json["transitions"] = search.counts.transitions;
  json["depth"] = search.counts.depth;
  json["seconds"] = {{"compile", report.compile_seconds},
                     {"search", report.search_seconds},
                     {"total", report.total_seconds}};
  json["peak_bytes"] = report.peak_bytes;
  if (search.resources.on_gpu) json["device_bytes"] = search.resources.store_bytes;
  if (searched) {
    json["set_bytes"] = search.resources.set_bytes;
    json["disk_bytes"] = search.resources.disk_bytes;
    json["resumed_states"] = search.resumed_states;
  }
  if (!search.resources.ranks.empty()) json["ranks"] = as_array(search.resources.ranks);
  if (report.model) {
    json["model"] = {{"state_bits", report.model->bits},
                     {"rules", report.model->rules},
                     {"tables", report.model->tables},
                     {"slots", report.model->components.size()},
                     {"components", as_array(report.model->components)}};
  }
  if (report.model && report.model->has_evaluator) {
    json["evaluator"] = {{"answers", search.evaluation.answers},
                         {"transitions", search.evaluation.transitions},
                         {"share", report.evaluator_share()}};
  }
  if (search.never_fired) json["never_fired"] = *search.never_fired;
  const std::vector<std::optional<Verdict>> verdicts = report.outline_verdicts();
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    json["architecture"].push_back(as_json(report.outline[i], verdicts[i]));
  }
  json["inputs"] = as_array(report.inputs);
  json["diagnostics"] = as_array(report.diagnostics);
  open_object(json, "  ", out);
  out << ",\n  \"checks\": [";
  const char* separator = "";
  for (const CheckResult& check : search.checks) {
    out << std::exchange(separator, ", ");
    write_check(check, out);
  }
  out << "]\n}\n";
}

}  // namespace statewave
