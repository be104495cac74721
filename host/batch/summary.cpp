#include "host/batch/summary.hpp"

#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "host/command/table.hpp"
#include "host/report/units.hpp"

namespace statewave::batch {
namespace {

constexpr int kSummaryFormat = 1;

// Empty if the job left no such figure.
std::string figure(const Record& record, const char* key) {
  const Json value = record.result.value(key, Json());
  return value.is_number_unsigned() ? value.dump() : "";
}

std::string backend_of(const Record& record) {
  const Json backend = record.result.value("backend", Json());
  return backend.is_string() ? backend.get<std::string>() : "";
}

std::string explain(const Entry& entry) {
  const Record& record = *entry.record;
  std::vector<std::string> parts;
  if (entry.outcome() == Outcome::kUnexpected) parts.push_back("expected " + entry.job->expected);
  if (!record.stopped.empty() && record.stopped != "violation") {
    parts.push_back("stopped: " + record.stopped);
  }
  if (!record.detail.empty()) parts.push_back(record.detail);
  return fmt::format("{}", fmt::join(parts, "; "));
}

// An apostrophe keeps a spreadsheet from running the text as a formula.
std::string csv_text(std::string_view text) {
  std::string cell = "\"";
  const std::size_t first = text.find_first_not_of(" \t");
  if (first != std::string_view::npos && first == text.find_first_of("=+-@")) cell += '\'';
  for (const char letter : printable(text)) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

// XML has no way to write the control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string_view text) {
  std::string clean = printable(text);
  for (const char* banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = clean.find(banned, at)) != std::string::npos;) {
      clean.replace(at, 3, 1, '?');
    }
  }
  return clean;
}

std::string first_characters(std::string text, std::size_t most) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && ++count > most) return text.substr(0, i) + "...";
  }
  return text;
}

}  // namespace

std::string as_csv(const std::vector<Entry>& entries) {
  std::string text =
      "name,outcome,expected,verdict,stopped,backend,states,transitions,depth,seconds,peak_bytes,"
      "detail,format\r\n";
  for (const Entry& entry : entries) {
    const Record& record = *entry.record;
    text += fmt::format("{},{},{},{},{},{},{},{},{},{:.3f},{},{},{}\r\n", csv_text(entry.job->name),
                        name_of(entry.outcome()), entry.job->expected, record.verdict,
                        record.stopped, backend_of(record), figure(record, "states"),
                        figure(record, "transitions"), figure(record, "depth"), record.seconds,
                        figure(record, "peak_bytes"), csv_text(record.detail), kSummaryFormat);
  }
  return text;
}

// A job that has not run is an error, since CI servers take a skipped one for a pass.
std::string as_junit(const std::vector<Entry>& entries) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  pugi::xml_node format = suite.append_child("properties").append_child("property");
  format.append_attribute("name") = "format";
  format.append_attribute("value") = kSummaryFormat;
  u64 failures = 0;
  u64 errors = 0;
  double seconds = 0;
  for (const Entry& entry : entries) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = "statewave";
    test.append_attribute("name") = xml_text(entry.job->name).c_str();
    test.append_attribute("time") = fmt::format("{:.3f}", entry.record->seconds).c_str();
    seconds += entry.record->seconds;
    if (entry.outcome() == Outcome::kOk) continue;
    const bool is_failure = entry.outcome() == Outcome::kUnexpected;
    ++(is_failure ? failures : errors);
    pugi::xml_node fault = test.append_child(is_failure ? "failure" : "error");
    fault.append_attribute("type") = name_of(entry.outcome());
    fault.append_attribute("message") = xml_text(explain(entry)).c_str();
  }
  suite.append_attribute("name") = "statewave";
  suite.append_attribute("tests") = entries.size();
  suite.append_attribute("failures") = failures;
  suite.append_attribute("errors") = errors;
  suite.append_attribute("time") = fmt::format("{:.3f}", seconds).c_str();
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

void write_summary(const std::vector<Entry>& entries, std::ostream& out) {
  constexpr std::size_t kNoteCharacters = 100;
  std::vector<command::Cells> rows{{"Job", "Outcome", "Verdict", "States", "Time", "On", "Note"}};
  std::map<Outcome, u64> counts;
  for (const Entry& entry : entries) {
    const Record& record = *entry.record;
    const std::string states = figure(record, "states");
    ++counts[entry.outcome()];
    rows.push_back(
        {entry.job->name, name_of(entry.outcome()), record.verdict,
         states.empty() ? "" : with_commas(std::stoull(states)),
         record.verdict.empty() ? "" : fmt::format("{:.2f} s", record.seconds), backend_of(record),
         entry.outcome() == Outcome::kOk ? "" : first_characters(explain(entry), kNoteCharacters)});
  }
  command::write_table(rows, "<<<>><<", out);
  out << '\n' << counted(entries.size(), "job");
  const char* separator = ": ";
  for (const auto& [outcome, count] : counts) {
    out << std::exchange(separator, ", ") << with_commas(count) << ' ' << name_of(outcome);
  }
  out << '\n';
}

}  // namespace statewave::batch
