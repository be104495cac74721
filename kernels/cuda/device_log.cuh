// The part of the log that is on the device. The rest is on the host, and visits when it is read.
#pragma once

#include "kernels/cuda/runtime.cuh"

namespace statewave {

class DeviceLog {
 public:
  // Of the host's log, at most `host_entries` are kept in memory.
  DeviceLog(Log& host, u64 host_entries)
      : host_(host), host_entries_(host_entries), first_(host.size()) {}

  // Where new entries go, and the first that has no room there.
  [[nodiscard]] Window window() const { return {recent_.data(), first_}; }
  [[nodiscard]] u64 end() const { return std::min(capacity_, first_ + room_); }
  [[nodiscard]] bool ends_early() const { return end() < capacity_; }

  // `size` is the number of entries, here as below. False, with none lost, when memory runs out.
  [[nodiscard]] bool resize(u64 size, Capacity capacity) {
    const bool is_whole = capacity.window >= capacity.states;
    if (is_whole && first_ == 0 && recent_.resize(capacity.states, size)) {
      room_ = capacity_ = capacity.states;
      return true;
    }
    // Without room for visitors the entries could no longer be read.
    const u64 visitors =
        std::clamp<u64>(std::min(capacity.window, capacity.states) / 4, 1, kMostVisitors);
    if (!visitors_.resize(visitors)) return false;
    visitor_room_ = visitors;
    evict(size);
    recent_.release();
    room_ = 0;
    const u64 room = is_whole ? capacity.states : capacity.window - visitors;
    if (!recent_.resize(room)) return false;
    room_ = room;
    capacity_ = capacity.states;
    if (is_whole) {
      first_ = 0;
      host_.in_parts({0, size}, [&](Range part) { recent_.write(on_host(part), part.begin); });
      visitors_.release();
    }
    return true;
  }

  // Gives the host the entries that it lacks.
  void copy_to_host(u64 size) {
    while (host_.size() < size) {
      host_.keep_within(host_entries_);
      const u64 count = std::min(size - host_.size(), kMostVisitors);
      recent_.read({host_.make_room(count), count}, host_.size() - first_);
      host_.extend_to(host_.size() + count);
    }
  }

  void evict(u64 size) {
    copy_to_host(size);
    first_ = size;
  }

  // Leaves at least half of the room to the next wave.
  void prepare_wave(u64 size) {
    if (ends_early() && size - first_ > room_ / 2) evict(size);
  }

  // Calls `work` with each part of the range, and the window that holds it.
  template <class Work>
  void in_parts(Range range, Work work) {
    const u64 split = std::clamp(first_, range.begin, range.end);
    for (u64 begin = range.begin; begin < split; begin += visitor_room_) {
      const Range visit{begin, std::min(split, begin + visitor_room_)};
      host_.in_parts(visit,
                     [&](Range part) { visitors_.write(on_host(part), part.begin - begin); });
      work(visit, Window{visitors_.data(), begin});
    }
    if (split < range.end) work(Range{split, range.end}, window());
  }

 private:
  static constexpr u64 kMostVisitors = u64{1} << 22;

  [[nodiscard]] std::span<const u64> on_host(Range part) const {
    return {host_.data() + part.begin, part.size()};
  }

  Log& host_;
  u64 host_entries_;
  DeviceArray<u64> recent_, visitors_;
  u64 first_;  // The entries before this are on the host only.
  u64 room_ = 0;
  u64 visitor_room_ = 0;
  u64 capacity_ = 0;
};

}  // namespace statewave
