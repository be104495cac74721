// A whole trace in the formats of other tools.
#pragma once

#include "host/pages/chart.hpp"
#include "host/pages/machine_outline.hpp"
#include "host/system/files.hpp"

namespace statewave {

// Each format has these words within its first bytes, by which a later run knows its own files.
inline constexpr std::string_view kTraceSignature = "Written by statewave";
inline constexpr std::size_t kSignedBytes = 200;

void write_plantuml(const Exhibit& exhibit, Charter& charter, const TextSink& sink);

// The next two name every variable at every step, and so give a step at a time.

// Apalache's Informal Trace Format. The machine is null for a model that is not B.
void write_itf(const Exhibit& exhibit, std::string_view source, const MachineOutline* machine,
               const TextSink& sink);

// The JSON trace of ProB 2.
void write_prob2trace(const Exhibit& exhibit, const MachineOutline& machine, const TextSink& sink);

}  // namespace statewave
