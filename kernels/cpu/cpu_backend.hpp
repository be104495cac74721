// The search on this machine's cores.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/pages.hpp"
#include "kernels/cpu/thread_pool.hpp"
#include "kernels/cpu/wave.hpp"

namespace statewave {

struct CpuOptions {
  unsigned threads = 1;
  u64 free_bytes = u64{1} << 30;
  u32 batch = 256;  // Successors that go through the visited set together.
  u64 grain = 256;  // The fewest states that a thread takes at a time.
};

class CpuBackend final : public Backend {
 public:
  // The tables must outlive the back end.
  CpuBackend(const PackedTables& tables, const CpuOptions& options, Rank rank);

  [[nodiscard]] u64 free_bytes() const override;
  [[nodiscard]] bool load(Log& log, std::span<const u64> node_values, Capacity capacity) override;
  [[nodiscard]] bool resize(Capacity capacity) override;
  void drop_set() override { cells_.release(); }
  [[nodiscard]] Capacity used() const override { return {counters_.states, counters_.nodes}; }
  Wave expand(Range range) override;
  std::optional<State> least(Range range, const Query& query) override;
  u64 pick(Range range, const Query& query) override;
  void read_picked(Range part, std::vector<u64>& words) override;
  Wave expand_picked(Range part) override;
  [[nodiscard]] std::span<const u64> outgoing(u32 rank) override;
  [[nodiscard]] u64 admit(std::span<const u64> words) override;
  [[nodiscard]] bool start_marking() override;
  u64 mark(Range range, bool with_ends) override;
  Linked link(Range range) override;
  [[nodiscard]] bool start_linking(u64 edges, u64 unmarked, u64 bytes) override;
  Linked spread(Range queue) override;
  [[nodiscard]] Contents contents() override;
  void collect_fired(std::vector<bool>& fired) const override;

 private:
  [[nodiscard]] bool resize_arrays(Capacity capacity);
  [[nodiscard]] bool rebuild_set(Capacity capacity);
  [[nodiscard]] bool rebuild_node_cells(Capacity capacity);
  void prepare_picking(Range range);
  void expand_sources(Range range);
  Wave end_wave();
  [[nodiscard]] LesserEntry lesser() const {
    return {store_.sources, store_.nodes.values, tables_.words};
  }

  // Runs the job on the threads, with the log as its sources.
  void run_on_log(Range range, u64 grain, const ThreadPool::Job& job);

  // Calls visit(thread, workspace, index) for each index of the range.
  template <class Visit>
  void for_each_entry(Range range, Visit visit);

  alignas(64) Counters counters_;
  alignas(64) Store store_;
  TableView tables_;
  const TreeImage& trees_;
  CpuOptions options_;
  std::vector<Worker> workers_;
  std::vector<u64> picked_;
  std::vector<u64> outbox_sizes_;
  u64 window_ = 0;
  Pages outbox_, cells_, node_values_, node_cells_, marked_entries_, marked_positions_;
  Pages first_edges_, edges_, queue_;
  ReverseGraph graph_;
  ThreadPool pool_;
};

}  // namespace statewave
