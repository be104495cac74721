// The records of many jobs, for a spreadsheet, a CI server and a terminal.
#pragma once

#include "host/batch/record.hpp"

namespace statewave::batch {

struct Entry {
  const Job* job;
  const Record* record;

  [[nodiscard]] Outcome outcome() const { return record->outcome(*job); }
};

std::string as_csv(const std::vector<Entry>& entries);
std::string as_junit(const std::vector<Entry>& entries);
void write_summary(const std::vector<Entry>& entries, std::ostream& out);

}  // namespace statewave::batch
