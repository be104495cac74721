#include <cstdlib>
#include <string_view>

#include "compiler/syntax/diagnostic.hpp"
#include "host/ranks/transport.hpp"

#ifdef STATEWAVE_HAS_MPI
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <thread>

#include "host/system/stopwatch.hpp"
#endif

namespace statewave {
namespace {

#ifdef STATEWAVE_HAS_MPI

// MPI's own waits spin. A rank that waits for the compiler or the evaluator must leave them its
// core.
template <class Test>
void wait_until(Test is_done) {
  constexpr double kSpinSeconds = 0.02;
  for (const Stopwatch watch; !is_done();) {
    const double waited = watch.seconds();
    if (waited < kSpinSeconds) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(waited / 32, 0.002)));
    }
  }
}

// MPI's default for an error is to end the whole run, so no result is checked.
class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    rank_ = rank_in(MPI_COMM_WORLD);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    const Rank here = rank_in(machine);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> all(here.count);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
    const auto sharing = std::ranges::count_if(all, [&](cpu_set_t cores) {
      CPU_AND(&cores, &cores, &own);
      return CPU_COUNT(&cores) != 0;
    });
    neighbours_ = {here.number, here.count, std::max(static_cast<u32>(sharing), 1U)};
    MPI_Comm_free(&machine);
  }

  ~MpiTransport() override { MPI_Finalize(); }

  [[nodiscard]] Rank rank() const override { return rank_; }
  [[nodiscard]] Neighbours neighbours() const override { return neighbours_; }

  // MPI counts in an int, so a message goes in pieces, of which the last is not full.
  void post(u32 to, std::span<const u64> message) override {
    for (u64 size = kPiece; size == kPiece; message = message.subspan(size)) {
      size = std::min<u64>(message.size(), kPiece);
      MPI_Isend(message.data(), static_cast<int>(size), MPI_UINT64_T, static_cast<int>(to), 0,
                MPI_COMM_WORLD, &posted_.emplace_back());
    }
  }

  void finish() override {
    wait_until([this] {
      int done = 0;
      MPI_Testall(static_cast<int>(posted_.size()), posted_.data(), &done, MPI_STATUSES_IGNORE);
      return done != 0;
    });
    posted_.clear();
  }

  // A message that is not taken would leave its sender waiting for ever.
  void receive(u32 from, Numbers& numbers) override try {
    for (int size = kPiece; size == kPiece;) {
      MPI_Status status{};
      wait_until([&] {
        int found = 0;
        MPI_Iprobe(static_cast<int>(from), 0, MPI_COMM_WORLD, &found, &status);
        return found != 0;
      });
      MPI_Get_count(&status, MPI_UINT64_T, &size);
      const std::size_t first = numbers.size();
      numbers.resize(first + static_cast<std::size_t>(size));
      MPI_Recv(numbers.data() + first, size, MPI_UINT64_T, static_cast<int>(from), 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  } catch (const std::bad_alloc&) {
    constexpr int kIncomplete = 3;
    MPI_Abort(MPI_COMM_WORLD, kIncomplete);
  }

 private:
  static constexpr int kPiece = 1 << 24;

  static Rank rank_in(MPI_Comm group) {
    int number = 0;
    int count = 0;
    MPI_Comm_rank(group, &number);
    MPI_Comm_size(group, &count);
    return {static_cast<u32>(number), static_cast<u32>(count)};
  }

  Rank rank_;
  Neighbours neighbours_;
  std::vector<MPI_Request> posted_;
};

#endif

}  // namespace

std::unique_ptr<Transport> join_ranks() {
  const char* count = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (count == nullptr || std::string_view(count) == "1") return nullptr;
#ifdef STATEWAVE_HAS_MPI
  // On one machine, Open MPI need not spend a fifth of a second looking for network cards.
  const char* here = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (here != nullptr && std::string_view(here) == count) setenv("OMPI_MCA_pml", "ob1", 0);
  return std::make_unique<MpiTransport>();
#else
  throw InputError({.message = "this program was built without MPI, so it cannot run as a rank"});
#endif
}

}  // namespace statewave
