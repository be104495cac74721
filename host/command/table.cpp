#include "host/command/table.hpp"

#include <algorithm>

#include "compiler/syntax/diagnostic.hpp"

namespace statewave::command {

void write_table(const std::vector<Cells>& rows, std::string_view alignment, std::ostream& out) {
  const auto width = [](const std::string& cell) {
    return static_cast<std::size_t>(std::ranges::count_if(cell, starts_character));
  };
  std::vector<std::size_t> widths(alignment.size());
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width(row[i]));
  }
  for (const Cells& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width(row[i]), ' ');
      line += alignment[i] == '<' ? row[i] + padding : padding + row[i];
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << printable(line) << '\n';
  }
}

}  // namespace statewave::command
