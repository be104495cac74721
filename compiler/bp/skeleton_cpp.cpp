#include <fmt/core.h>

#include "compiler/bp/skeleton.hpp"

namespace statewave::bp {
namespace {

std::string cpp_class(const Skeleton& skeleton) {
  std::string accessors;
  std::string servers;
  for (const Skeleton::Port& port : skeleton.ports) {
    if (!port.is_served) continue;
    accessors += fmt::format("  {2}Ports::{1}& {0}() {{ return own{1}; }}\n", port.name, port.type,
                             skeleton.name);
    servers += fmt::format(
        "  struct {1}Server : {0}Ports::{1} {{\n    explicit {1}Server({0}& component) : "
        "owner(component) {{}}\n",
        skeleton.name, port.type);
    for (const Skeleton::Method& method : port.methods) {
      servers += fmt::format("    void {}() override {{\n{}    }}\n", method.name,
                             comment_lines(method.duties, "      // "));
    }
    servers += fmt::format("    {}& owner;\n  }} own{}{{*this}};\n\n", skeleton.name, port.type);
  }
  const std::string starts = skeleton.list_clients("{0}({0})", ", ");
  return fmt::format(R"(#pragma once

#include "{0}Ports.hpp"

// Its protocol:
{1}class {0} {{
 public:
  explicit {0}({2}){3} {{}}
  {0}(const {0}&) = delete;

{4}
 private:
{5}{6}}};
)",
                     skeleton.name, comment_lines(skeleton.protocol, "//   "),
                     skeleton.list_clients(skeleton.name + "Ports::{1}& {0}", ", "),
                     starts.empty() ? "" : "\n      : " + starts, accessors, servers,
                     skeleton.list_clients("  " + skeleton.name + "Ports::{1}& {0};\n", ""));
}

std::string cpp_port(const Skeleton::Port& port) {
  std::string declared;
  std::string logged;
  for (const Skeleton::Method& method : port.methods) {
    declared += fmt::format("  virtual void {}() = 0;\n", method.name);
    logged += fmt::format(
        "  void {0}() override {{\n    const Log::Call call(log, \"{1}\", {2});\n    "
        "inner.{0}();\n  }}\n",
        method.name, port.request(method),
        method.has_response ? fmt::format("\"{}\"", port.response(method)) : "nullptr");
  }
  return fmt::format(R"(struct {0} {{
  virtual ~{0}() = default;
{1}}};

struct {0}Logger : {0} {{
  {0}Logger({0}& port, Log& events) : inner(port), log(events) {{}}
{2}  {0}& inner;
  Log& log;
}};

)",
                     port.type, declared, logged);
}

std::string cpp_ports(const Skeleton& skeleton) {
  std::string ports;
  std::string starts;
  std::string servers;
  for (const Skeleton::Port& port : skeleton.ports) {
    ports += cpp_port(port);
    if (!port.is_served) continue;
    starts += fmt::format(", {0}(component.{0}(), log)", port.name);
    servers += fmt::format("  {}Logger {};\n", port.type, port.name);
  }
  return fmt::format(
      R"(// Written by statewave: the interfaces of {0}, and a wrapper that logs its calls.
#pragma once

#include <mutex>
#include <ostream>

namespace {0}Ports {{

// One event a line, as 'statewave replay --component' reads them.
class Log {{
 public:
  explicit Log(std::ostream& out) : out_(out) {{}}

  // The response is logged also if the call throws.
  class Call {{
   public:
    Call(Log& log, const char* request, const char* response) : log_(log), response_(response) {{
      log_.add(request);
    }}
    Call(const Call&) = delete;
    ~Call() {{
      if (response_ != nullptr) log_.add(response_);
    }}

   private:
    Log& log_;
    const char* response_;
  }};

 private:
  void add(const char* event) {{
    const std::lock_guard<std::mutex> lock(mutex_);
    out_ << event << std::endl;
  }}

  std::ostream& out_;
  std::mutex mutex_;
}};

{1}// Call the component through the members of this, and every call to it or from it is logged.
template <class Component>
struct Logged {{
  explicit Logged([[maybe_unused]] Log& log{2})
      : {3}component({4}){5} {{}}

{6}  Component component;
{7}}};

}}  // namespace {0}Ports
)",
      skeleton.name, ports, skeleton.list_clients(", {1}& to{1}", ""),
      skeleton.list_clients("{0}(to{1}, log), ", ""), skeleton.list_clients("{0}", ", "), starts,
      skeleton.list_clients("  {1}Logger {0};\n", ""), servers);
}

}  // namespace

GeneratedFiles write_cpp(const Skeleton& skeleton) {
  return {{skeleton.name + ".hpp", cpp_class(skeleton)},
          {skeleton.name + "Ports.hpp", cpp_ports(skeleton)}};
}

}  // namespace statewave::bp
