#include "host/bench/report.hpp"

#include "host/command/command.hpp"
#include "host/command/table.hpp"
#include "host/report/units.hpp"

namespace statewave::bench {
namespace {

struct Rates {
  Rates(const Measurement& measured, const Ceiling& ceiling) {
    const SearchResult& result = measured.result;
    const auto count = static_cast<double>(result.counts.states);
    states = count / measured.seconds;
    transitions = static_cast<double>(result.counts.transitions) / measured.seconds;
    store_bytes = static_cast<double>(result.resources.store_bytes) / count;
    set_bytes = static_cast<double>(result.resources.set_bytes) / count;
    share = transitions / ceiling.reads_per_second;
  }

  double states;  // A second, as are the transitions.
  double transitions;
  double store_bytes;  // A state, as are the set's.
  double set_bytes;
  double share;
};

std::string millions(double rate) {
  return fmt::format("{:.1f} M", rate / 1e6);
}

std::string processor_of(const Series& series) {
  return series.measurements.empty() ? "" : series.measurements.front().result.resources.processor;
}

}  // namespace

void write_figures_as_text(const Figures& figures, std::ostream& out) {
  for (const Series& series : figures.series) {
    if (series.measurements.empty()) continue;
    out << fmt::format("{} ({}): the ceiling is {} random reads/s in {}\n\n", series.backend,
                       processor_of(series), millions(series.ceiling.reads_per_second),
                       format_bytes(series.ceiling.table_bytes));
    std::vector<command::Cells> rows{{"Model", "Bits", "States", "Time", "States/s",
                                      "Transitions/s", "Bytes/state", "In the set", "Of ceiling"}};
    for (const Measurement& measured : series.measurements) {
      const Rates rates(measured, series.ceiling);
      rows.push_back({measured.model(), std::to_string(measured.state_bits),
                      with_commas(measured.result.counts.states),
                      fmt::format("{:.2f} s", measured.seconds), millions(rates.states),
                      millions(rates.transitions), fmt::format("{:.1f}", rates.store_bytes),
                      fmt::format("{:.1f}", rates.set_bytes),
                      fmt::format("{:.1f}%", 100 * rates.share)});
    }
    command::write_table(rows, "<>>>>>>>>", out);
    out << '\n';
  }
  for (const std::string& reason : figures.left_out) out << "Left out: " << reason << '\n';
  out << (figures.is_complete ? "Every count is as it must be" : "The benchmark is incomplete")
      << fmt::format(" (statewave {}, seed {}).\n", STATEWAVE_VERSION, figures.seed);
}

void write_figures_as_json(const Figures& figures, std::ostream& out) {
  using command::Json;
  Json backends = Json::array();
  for (const Series& series : figures.series) {
    Json models = Json::array();
    for (const Measurement& measured : series.measurements) {
      const Rates rates(measured, series.ceiling);
      models.push_back({{"family", measured.family},
                        {"size", measured.size},
                        {"state_bits", measured.state_bits},
                        {"states", measured.result.counts.states},
                        {"transitions", measured.result.counts.transitions},
                        {"seconds", measured.seconds},
                        {"states_per_second", rates.states},
                        {"transitions_per_second", rates.transitions},
                        {"bytes_per_state", rates.store_bytes},
                        {"set_bytes_per_state", rates.set_bytes},
                        {"share_of_ceiling", rates.share}});
    }
    backends.push_back({{"backend", series.backend},
                        {"processor", processor_of(series)},
                        {"reads_per_second", series.ceiling.reads_per_second},
                        {"table_bytes", series.ceiling.table_bytes},
                        {"models", models}});
  }
  out << command::json_text({{"format", 1},
                             {"verdict", figures.is_complete ? "pass" : "incomplete"},
                             {"version", STATEWAVE_VERSION},
                             {"seed", figures.seed},
                             {"backends", backends},
                             {"left_out", figures.left_out}});
}

}  // namespace statewave::bench
