// Columns of text for a terminal.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace statewave::command {

using Cells = std::vector<std::string>;

// `alignment` has '<' or '>' for each column. No cell can steer the terminal.
void write_table(const std::vector<Cells>& rows, std::string_view alignment, std::ostream& out);

}  // namespace statewave::command
