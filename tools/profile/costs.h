// SPDX-License-Identifier: Apache-2.0
// The figures of a call path, a function or a thread.
#ifndef CALLSPAN_TOOLS_PROFILE_COSTS_H_
#define CALLSPAN_TOOLS_PROFILE_COSTS_H_

#include <algorithm>
#include <cstdint>
#include <iterator>

namespace callspan {

// Which of these a recording can give is in Figures.
struct Amount {
  uint64_t wall_ns = 0;
  uint64_t cpu_ns = 0;
  uint64_t preempted_ns = 0;  // The part of the waiting in which the thread could have run.
  uint64_t samples = 0;
  uint64_t overhead_ns = 0;  // The estimated part of the time that the probes took.
  uint64_t allocations = 0;
  uint64_t allocated_bytes = 0;

  uint64_t wait_ns() const { return wall_ns - std::min(wall_ns, cpu_ns); }
  uint64_t blocked_ns() const { return wait_ns() - std::min(wait_ns(), preempted_ns); }

  Amount& operator+=(const Amount& other) {
    wall_ns += other.wall_ns;
    cpu_ns += other.cpu_ns;
    preempted_ns += other.preempted_ns;
    samples += other.samples;
    overhead_ns += other.overhead_ns;
    allocations += other.allocations;
    allocated_bytes += other.allocated_bytes;
    return *this;
  }
};

inline constexpr uint64_t Amount::* kAmountFigures[] = {
    &Amount::wall_ns,     &Amount::cpu_ns,      &Amount::preempted_ns,   &Amount::samples,
    &Amount::overhead_ns, &Amount::allocations, &Amount::allocated_bytes};
static_assert(sizeof(Amount) == std::size(kAmountFigures) * sizeof(uint64_t));

// Where times come from. A sum has the bits of its parts.
enum Timing : uint8_t { kMeasured = 1, kSampled = 2, kMixed = kMeasured | kSampled };

// Tallied calls are exact by function and thread, but only estimated by path.
struct CallShare {
  bool estimated : 1 = false;
  // Shows whether a sum has all the paths of a function in a thread: each path gets an arbitrary
  // number, and those numbers add up to zero.
  uint32_t balance : 31 = 0;

  CallShare& operator+=(const CallShare& other) {
    estimated |= other.estimated;
    balance += other.balance;
    return *this;
  }

  // For a sum over whole functions, which is exact unless some of their paths were left out.
  void Settle() { estimated = balance != 0; }
};

// Which times of a call that never ended may be greater than they are known to be.
enum LowerBounds : uint8_t {
  kWallAtLeast = 1,
  kCpuAtLeast = 2,
  kSelfAtLeast = 4,  // The other two hold for self time as well as for the total.
};

struct Costs {
  uint64_t calls = 0;
  Amount self;   // In only.
  Amount total;  // In or under.
  uint8_t timing = 0;
  // Samples have divided the measured time between `self` and callees that were not timed.
  bool self_estimated = false;
  uint8_t lower_bounds = 0;
  CallShare share = {};

  Costs& operator+=(const Costs& other) {
    calls += other.calls;
    self += other.self;
    total += other.total;
    timing |= other.timing;
    self_estimated |= other.self_estimated;
    share += other.share;
    lower_bounds |= other.lower_bounds;
    return *this;
  }

  // The part that does not depend on what is below.
  Costs WithoutTotal() const {
    Costs own = *this;
    own.total = {};
    return own;
  }

  bool empty() const {
    return calls == 0 && total.wall_ns == 0 && total.cpu_ns == 0 && total.samples == 0 &&
           total.allocations == 0;
  }
};
// Every call path has one, so this decides the memory that reading a large recording takes.
static_assert(sizeof(Costs) == 128);

// Which figures a recording gives. The others are null in JSON and absent from text.
struct Figures {
  bool calls = false;
  bool wall = false;
  bool cpu = false;
  bool samples = false;
  bool overhead = false;
  bool timeline = false;  // There are spans to stream.
  bool allocations = false;

  // Allocations may be all that is known of a program without probes.
  bool time() const { return wall || cpu; }

  // The time by which views rank and take percentages: wall time if there is any.
  uint64_t TimeNs(const Amount& amount) const { return wall ? amount.wall_ns : amount.cpu_ns; }

  // As JSON and tables give them: "measured", "sampled" or "mixed".
  const char* TimingName(const Costs& costs) const { return NameOf(costs.timing); }
  const char* SelfTimingName(const Costs& costs) const {
    return NameOf(costs.timing | (costs.self_estimated ? kSampled : 0));
  }

 private:
  const char* NameOf(uint8_t timing) const {
    if (timing == kMixed) return "mixed";
    return timing == kSampled || (timing == 0 && samples) ? "sampled" : "measured";
  }
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_COSTS_H_
