#include "compiler/safety/system.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/safety/identifiers.hpp"

namespace statewave::safety {
namespace {

// The rules say which ports there are.
Block block_of_rules(const Source& source, std::string name) {
  Block block{.name = std::move(name), .place = {&source}, .rules = read_rules(source)};
  if (block.rules.empty()) source.fail(0, "the file holds no rule");
  for (const Rule& rule : block.rules) {
    for (const std::vector<Term>* side : {&rule.inputs, &rule.outputs}) {
      for (const Term& term : *side) {
        const auto [entry, is_new] = block.port_numbers.emplace(term.port, block.ports.size());
        if (is_new) block.ports.push_back({term.port, false, false});
        Port& port = block.ports[entry->second];
        (side == &rule.inputs ? port.is_input : port.is_output) = true;
      }
    }
  }
  return block;
}

}  // namespace

std::string dotted(std::string_view path, std::string_view name) {
  return path.empty() ? std::string(name) : fmt::format("{}.{}", path, name);
}

std::string System::name_of(u32 block, End end) const {
  return dotted(end.part == kItself ? "" : blocks[block].parts[end.part].name,
                blocks[block_at(block, end)].ports[end.port].name);
}

void read_system(std::span<const std::filesystem::path> files, ReadContext& context,
                 System& system) {
  Identifiers names;
  for (const std::filesystem::path& file : files) {
    const std::string extension = extension_of(file);
    if (extension == ".uml" && files.size() == 1)
      return read_chess(context.read(file), context, system);
    if (extension != ".fptc")
      Source(file, "").fail(0, "expected files of rules (.fptc), or one CHESS model (.uml)");
    const Source& source = system.sources.emplace_back(context.read(file));
    system.blocks.push_back(block_of_rules(source, names.add(file.stem().string())));
    system.instances.push_back(
        {system.blocks.back().name, static_cast<u32>(system.blocks.size() - 1)});
  }
}

}  // namespace statewave::safety
