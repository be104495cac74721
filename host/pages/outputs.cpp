#include "host/pages/outputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>

#include "compiler/languages.hpp"
#include "host/cli/surroundings.hpp"
#include "host/pages/actor_chart.hpp"
#include "host/pages/machine_chart.hpp"
#include "host/pages/page.hpp"
#include "host/pages/trace_formats.hpp"
#include "host/system/files.hpp"

namespace statewave {
namespace {

using Path = std::filesystem::path;

// B is the language that takes a guide, and CSP-M the one that can be a guide.
bool is_machine_file(const Path& path) {
  return goes_with(path, "guide.csp");
}

bool is_script_file(const Path& path) {
  return goes_with("machine.mch", path);
}

// In lower case. That of "a.itf.json" is ".itf.json".
std::string format_of(const Path& path) {
  const std::string last = extension_of(path);
  return last == ".json" ? extension_of(path.stem()) + last : last;
}

// The first is the path itself, and the second of "a.itf.json" is "a-2.itf.json".
Path numbered(const Path& path, std::size_t number) {
  std::string name = path.string();
  if (number > 1) name.insert(name.size() - format_of(path).size(), fmt::format("-{}", number));
  return name;
}

void refuse_if_same(const Path& output, const Path& input) {
  std::error_code unknown;
  if (equivalent(output, input, unknown))
    throw UsageError(fmt::format("'{}' is an input, and is not written over", output.string()));
}

void refuse_if_input(const Path& output, const std::vector<Input>& inputs) {
  for (const Input& input : inputs) refuse_if_same(output, input.file);
}

void check_place(const Path& path, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) refuse_if_same(path, input);
  std::error_code unknown;
  if (!is_directory(absolute(path).parent_path(), unknown))
    throw UsageError(fmt::format("there is no folder for '{}'", path.string()));
  if (exists(path, unknown) && !is_regular_file(path, unknown))
    throw UsageError(fmt::format("'{}' is not a plain file", path.string()));
  if (exists(path, unknown) && access(path.c_str(), W_OK) != 0)
    throw UsageError(fmt::format("'{}' is protected from writing", path.string()));
  try {
    try_writing(path);
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot write '{}': {}", path.string(), error.code().message()));
  }
}

bool is_our_trace(const Path& path) {
  if (std::error_code unknown; !is_regular_file(path, unknown)) return false;
  std::string start(kSignedBytes, ' ');
  std::ifstream(path).read(start.data(), kSignedBytes);
  return start.find(kTraceSignature) != std::string::npos;
}

void write_output(const Path& path, const std::string& content, const Report& report,
                  const Outputs::Listener& listener,
                  const std::function<void(const TextSink&)>& produce) {
  std::string reason;
  try {
    refuse_if_input(path, report.inputs);
    write_atomically(path, produce);
    listener.on_written(path, content);
    return;
  } catch (const std::system_error& error) {
    reason = error.code().message();
  } catch (const std::bad_alloc&) {
    reason = "out of memory";
  } catch (const UsageError&) {
    reason = "it is an input";
  } catch (const std::exception& error) {
    reason = std::string("internal failure: ") + error.what();
  }
  listener.on_problem({.message = fmt::format("cannot write '{}': {}", path.string(), reason)});
}

}  // namespace

Outputs::Outputs(Options options) : options_(std::move(options)) {
  if (options_.command != Options::kCheck) throw UsageError("--report and --trace go with 'check'");
  if (!options_.report.empty()) {
    if (const std::string format = format_of(options_.report);
        format != ".html" && format != ".htm")
      throw UsageError("--report needs a file that ends in .html");
    check_place(options_.report, options_.files);
  }
  constexpr std::string_view kFormats[] = {".puml", ".plantuml", ".itf.json", ".itf",
                                           ".prob2trace"};
  for (const Path& path : options_.traces) {
    if (std::ranges::count(kFormats, format_of(path)) == 0) {
      throw UsageError(
          "--trace needs a file that ends in .puml, .plantuml, .itf.json, .itf or .prob2trace");
    }
    if (format_of(path) == ".prob2trace" && !is_machine_file(options_.files.front()))
      throw UsageError("a .prob2trace file needs a B machine");
    check_place(path, options_.files);
  }
}

void Outputs::study_model(const std::vector<Input>& inputs, const std::function<void()>& poll) {
  refuse_if_input(options_.report, inputs);
  for (const Path& path : options_.traces) refuse_if_input(path, inputs);
  const Path& model = options_.files.front();
  if (is_machine_file(model)) {
    ReadContext context = plain_context(options_);
    context.poll = poll;
    charter_ =
        make_machine_charter(machine_.emplace(outline_machine(Source::read(model), context)));
  } else if (extension_of(model) == ".rebeca") {
    charter_ = make_actor_charter();
  }
}

void Outputs::write(const Report& report, const Listener& listener,
                    const std::atomic<bool>* interrupt) {
  for (const Path& path : options_.traces) write_traces(report, path, listener);
  if (options_.report.empty()) return;
  write_output(options_.report, "Report", report, listener, [&](const TextSink& sink) {
    const bool is_script = is_script_file(options_.files.front());
    sink(as_page({report, *charter_, find_small_graph(options_, report, is_script, interrupt),
                  telling_options(options_), is_script}));
  });
}

void Outputs::write_traces(const Report& report, const Path& path, const Listener& listener) {
  const std::vector<Exhibit> exhibits = list_exhibits(report.search);
  const std::string format = format_of(path);
  const MachineOutline* machine = machine_ ? &*machine_ : nullptr;
  std::error_code unknown;
  for (std::size_t i = 0; i < exhibits.size(); ++i) {
    const Exhibit& exhibit = exhibits[i];
    const Path place = numbered(path, i + 1);
    // The user has named only the first file.
    if (i != 0 && exists(place, unknown) && !is_our_trace(place)) {
      listener.on_problem(
          {.message = fmt::format("cannot write '{}': it exists, and is no trace of an earlier run",
                                  place.string())});
      continue;
    }
    write_output(place, exhibit.title(), report, listener, [&](const TextSink& sink) {
      if (format == ".prob2trace" && machine != nullptr) {
        write_prob2trace(exhibit, *machine, sink);
      } else if (format.starts_with(".itf")) {
        write_itf(exhibit, report.file, machine, sink);
      } else {
        write_plantuml(exhibit, *charter_, sink);
      }
    });
  }
  if (const Path next = numbered(path, exhibits.size() + 1); is_our_trace(next)) {
    listener.on_problem({Diagnostic::kWarning,
                         fmt::format("'{}' is not from this run, which has no trace to write there",
                                     next.string())});
  }
}

}  // namespace statewave
