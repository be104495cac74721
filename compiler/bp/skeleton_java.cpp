#include <fmt/core.h>

#include "compiler/bp/skeleton.hpp"

namespace statewave::bp {
namespace {

std::string java_class(const Skeleton& skeleton) {
  const std::string type = skeleton.name + "Ports.{1} {0}";
  std::string text = fmt::format(
      "// Its protocol:\n{}public class {} {{\n{}\n  public {}({}) {{\n{}  }}\n",
      comment_lines(skeleton.protocol, "//   "), skeleton.name,
      skeleton.list_clients("  private final " + type + ";\n", ""), skeleton.name,
      skeleton.list_clients(type, ", "), skeleton.list_clients("    this.{0} = {0};\n", ""));
  for (const Skeleton::Port& port : skeleton.ports) {
    if (!port.is_served) continue;
    text += fmt::format("\n  public {0}Ports.{1} {2}() {{\n    return new {0}Ports.{1}() {{\n",
                        skeleton.name, port.type, port.name);
    for (const Skeleton::Method& method : port.methods) {
      text += fmt::format("      @Override\n      public void {}() {{\n{}      }}\n", method.name,
                          comment_lines(method.duties, "        // "));
    }
    text += "    };\n  }\n";
  }
  return text + "}\n";
}

std::string java_port(const Skeleton::Port& port) {
  std::string declared;
  std::string logged;
  for (const Skeleton::Method& method : port.methods) {
    declared += fmt::format("    void {}();\n", method.name);
    const std::string call = fmt::format("inner.{}();", method.name);
    logged +=
        fmt::format(R"(      @Override
      public void {}() {{
        log.add("{}");
        {}
      }}
)",
                    method.name, port.request(method),
                    method.has_response ? fmt::format("try {{ {} }} finally {{ log.add(\"{}\"); }}",
                                                      call, port.response(method))
                                        : call);
  }
  return fmt::format(R"(
  public interface {0} {{
{1}  }}

  private static {0} logged({0} inner, Log log) {{
    return new {0}() {{
{2}    }};
  }}
)",
                     port.type, declared, logged);
}

std::string java_ports(const Skeleton& skeleton) {
  std::string ports;
  std::string servers;
  for (const Skeleton::Port& port : skeleton.ports) {
    ports += java_port(port);
    if (!port.is_served) continue;
    servers += fmt::format(
        "\n    public {1} {0}() {{\n      return {2}Ports.logged(component.{0}(), log);\n    }}\n",
        port.name, port.type, skeleton.name);
  }
  return fmt::format(
      R"(// Written by statewave: the interfaces of {0}, and a wrapper that logs its calls.
public final class {0}Ports {{
  private {0}Ports() {{}}

  /** One event a line, as 'statewave replay --component' reads them. */
  public static final class Log {{
    private final java.io.PrintStream out;

    public Log(java.io.PrintStream out) {{
      this.out = out;
    }}

    synchronized void add(String event) {{
      out.println(event);
      out.flush();
    }}
  }}
{1}
  /** Call the component through this, and every call to it or from it is logged. */
  public static final class Logged {{
    public final {0} component;
    private final Log log;

    public Logged(Log log{2}) {{
      this.log = log;
      component = new {0}({3});
    }}
{4}  }}
}}
)",
      skeleton.name, ports, skeleton.list_clients(", {1} {0}", ""),
      skeleton.list_clients(skeleton.name + "Ports.logged({0}, log)", ", "), servers);
}

}  // namespace

GeneratedFiles write_java(const Skeleton& skeleton) {
  return {{skeleton.name + ".java", java_class(skeleton)},
          {skeleton.name + "Ports.java", java_ports(skeleton)}};
}

}  // namespace statewave::bp
