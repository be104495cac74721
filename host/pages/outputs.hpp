// The files that --report and --trace ask for.
#pragma once

#include "host/cli/options.hpp"
#include "host/pages/chart.hpp"
#include "host/pages/machine_outline.hpp"
#include "host/report/report.hpp"

namespace statewave {

class Outputs {
 public:
  // Throws UsageError for a file that it could not, or must not, write.
  explicit Outputs(Options options);

  // Learns what the diagrams need, before a long search gives the files time to change. Takes all
  // that the model has read. Throws UsageError and InputError.
  void study_model(const std::vector<Input>& inputs, const std::function<void()>& poll);

  struct Listener {
    std::function<void(const std::filesystem::path&, const std::string& content)> on_written;
    std::function<void(const Diagnostic&)> on_problem;  // An error if a file could not be written.
  };

  // The page comes last, and shows the report as the listener has left it by then.
  void write(const Report& report, const Listener& listener, const std::atomic<bool>* interrupt);

 private:
  void write_traces(const Report& report, const std::filesystem::path& path,
                    const Listener& listener);

  Options options_;
  std::optional<MachineOutline> machine_;
  std::unique_ptr<Charter> charter_ = std::make_unique<Charter>();
};

}  // namespace statewave
