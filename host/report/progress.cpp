#include "host/report/progress.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/report/units.hpp"
#include "host/system/resources.hpp"

namespace statewave {
namespace {

constexpr double kTerminalInterval = 0.25;
constexpr double kFirstLogLine = 2;
constexpr double kLongestLogInterval = 60;
constexpr const char* kClearLine = "\r\x1b[K";

std::string describe(const Progress& progress, double rate) {
  switch (progress.phase) {
    case Progress::kExploring:
      return fmt::format("depth {}, {}, {:.1f} M states/s", with_commas(progress.depth),
                         counted(progress.states, "state"), rate / 1e6);
    case Progress::kMarking:
      return fmt::format("infinite activity: {} known to end", counted(progress.states, "state"));
    case Progress::kProperties:
      return fmt::format("temporal properties of {}", counted(progress.states, "state"));
    default:
      return "building the counterexample";
  }
}

}  // namespace

ProgressDisplay::ProgressDisplay(std::ostream& out, unsigned columns)
    : out_(out), columns_(columns), due_(columns != 0 ? kTerminalInterval : kFirstLogLine) {}

ProgressDisplay::~ProgressDisplay() {
  if (columns_ != 0 && last_seconds_ != 0) out_ << kClearLine << std::flush;
}

void ProgressDisplay::update(const Progress& progress, double seconds) {
  const bool replaces_stale_line =
      progress.phase == Progress::kTracing && columns_ != 0 && last_seconds_ != 0;
  if (seconds < due_ && !replaces_stale_line) return;
  const double rate = (static_cast<double>(progress.states) - static_cast<double>(last_states_)) /
                      (seconds - last_seconds_);
  const std::string memory = progress.device_bytes != 0
                                 ? format_bytes(progress.device_bytes) + " on the GPU"
                                 : format_bytes(resident_bytes());
  const std::string line =
      fmt::format("[{:6.1f} s] {}, {}", seconds, describe(progress, rate), memory);
  if (columns_ != 0) {
    // A line that wraps could not be rewritten.
    out_ << kClearLine << line.substr(0, columns_ - 1) << std::flush;
    due_ = seconds + kTerminalInterval;
  } else {
    out_ << line << '\n' << std::flush;
    due_ = seconds + std::clamp(seconds / 4, kFirstLogLine, kLongestLogInterval);
  }
  last_seconds_ = seconds;
  last_states_ = progress.states;
}

}  // namespace statewave
