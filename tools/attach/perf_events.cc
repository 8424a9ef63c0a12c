// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/perf_events.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <ctime>

#include "absl/strings/numbers.h"
#include "tools/base/errors.h"
#include "tools/recording/proc_files.h"

namespace callspan::attach {
namespace {

// Frames further out change seldom, and are read from the process a moment later.
constexpr uint32_t kCopiedStackBytes = 32 << 10;

constexpr uint64_t kRingSpanNs = 200'000'000;
constexpr size_t kSmallestRing = 128 << 10;
constexpr size_t kLargestRing = 8 << 20;

// The registers of asm/perf_regs.h that are wanted, and the DWARF number of each in that order.
constexpr int kProgramCounter = -1;
#if defined(__x86_64__)
constexpr uint64_t kSampledRegisters = 0xff01ff;
constexpr int DwarfNumber(int index) {
  constexpr int kNumbers[] = {0, 3, 2, 1, 4, 5, 6, 7, kProgramCounter};
  return index < 9 ? kNumbers[index] : index - 1;
}
#else
constexpr uint64_t kSampledRegisters = (uint64_t{1} << 33) - 1;
constexpr int DwarfNumber(int index) { return index < 32 ? index : kProgramCounter; }
#endif
constexpr int kSampledRegisterCount = std::popcount(kSampledRegisters);

// A PERF_RECORD_SAMPLE begins so. The stack follows, and then how much of it is valid.
struct SampleStart {
  perf_event_header header;
  uint32_t pid;
  uint32_t tid;
  uint64_t time_ns;
  uint64_t register_abi;
  uint64_t registers[kSampledRegisterCount];
  uint64_t stack_bytes;
};

// A PERF_RECORD_MMAP. The file's name follows.
struct MappingStart {
  perf_event_header header;
  uint32_t pid;
  uint32_t tid;
  uint64_t address_size_and_offset[3];
};

struct LossRecord {
  perf_event_header header;
  uint64_t id;
  uint64_t count;
};

// Zero where the record is too short.
template <typename Struct>
Struct StartOf(const std::string& record) {
  Struct start = {};
  std::memcpy(&start, record.data(), std::min(record.size(), sizeof(start)));
  return start;
}

void CopyFromRing(const char* data, size_t ring_bytes, uint64_t position, size_t size,
                  std::string& out) {
  const size_t offset = position % ring_bytes;
  const size_t before_wrap = std::min(size, ring_bytes - offset);
  out.assign(data + offset, before_wrap).append(data, size - before_wrap);
}

void AllowAllDescriptors() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::string WhyPerfEventsFail(int error) {
  int paranoia = 0;
  if (!absl::SimpleAtoi(ProcText("/proc/sys/kernel/perf_event_paranoid"), &paranoia)) {
    return "this kernel has no perf events. Start the program with `callspan run --mode=sample`";
  }
  if (error == EMFILE || error == ENFILE) {
    return "it takes a descriptor for each thread and processor. Raise the limit: `ulimit -Hn`";
  }
  if (error == EACCES && paranoia > 2) {
    return absl::StrCat("perf events are denied (kernel.perf_event_paranoid=", paranoia,
                        "). Use sudo, or run `sysctl kernel.perf_event_paranoid=2` as root");
  }
  return absl::StrCat(
      "perf events are denied (", std::strerror(error),
      "), as by the seccomp filter of a container. Allow them (`docker run "
      "--cap-add=PERFMON`), or start the program with `callspan run --mode=sample`");
}

}  // namespace

absl::StatusOr<std::unique_ptr<PerfEvents>> PerfEvents::Open(uint32_t pid, uint64_t interval_ns) {
  AllowAllDescriptors();
  std::unique_ptr<PerfEvents> events(new PerfEvents(pid));
  int error = events->OpenEvents(interval_ns);
  if (error == EACCES) {
    events.reset(new PerfEvents(pid));
    events->sees_kernel_time_ = false;
    error = events->OpenEvents(interval_ns);
  }
  if (error == ESRCH) return Error("process ", pid, " has ended");
  if (error != 0) return Error("cannot sample process ", pid, ": ", WhyPerfEventsFail(error));
  size_t bytes = std::clamp(std::bit_ceil(kRingSpanNs / interval_ns * kCopiedStackBytes),
                            2 * kSmallestRing, kLargestRing);
  while ((error = events->MapRings(bytes)) != 0 && bytes > kSmallestRing) bytes /= 2;
  if (error != 0) {
    return Error("cannot sample process ", pid, ": no memory can be locked for the samples (",
                 std::strerror(error), "). Raise `ulimit -l` or kernel.perf_event_mlock_kb");
  }
  // The first event of a processor must have its ring before the others can share it.
  for (const Processor& processor : events->processors_) {
    for (size_t i = 1; i < processor.events.size(); ++i)
      ioctl(processor.events[i], PERF_EVENT_IOC_SET_OUTPUT, processor.events[0]);
  }
  return events;
}

PerfEvents::~PerfEvents() {
  UnmapRings();
  for (const Processor& processor : processors_) std::ranges::for_each(processor.events, close);
}

// The kernel lets new threads inherit only an event that is bound to a processor.
int PerfEvents::OpenEvents(uint64_t interval_ns) {
  perf_event_attr event = {};
  event.size = sizeof(event);
  event.type = PERF_TYPE_SOFTWARE;
  event.config = PERF_COUNT_SW_TASK_CLOCK;
  event.sample_period = interval_ns;
  event.sample_type =
      PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  event.sample_regs_user = kSampledRegisters;
  event.sample_stack_user = kCopiedStackBytes;
  event.disabled = event.inherit = event.mmap = event.exclude_hv = event.use_clockid = 1;
  event.exclude_kernel = sees_kernel_time_ ? 0 : 1;
  event.clockid = CLOCK_MONOTONIC;
  processors_.resize(sysconf(_SC_NPROCESSORS_CONF));
  for (const uint32_t tid : NumberedEntries(ProcPath(pid_, "task"))) {
    for (size_t number = 0; number < processors_.size(); ++number) {
      const long descriptor =
          syscall(SYS_perf_event_open, &event, tid, number, -1, PERF_FLAG_FD_CLOEXEC);
      // The thread may have ended, or the processor be offline.
      if (descriptor < 0 && errno != ESRCH && errno != ENODEV) return errno;
      if (descriptor >= 0) processors_[number].events.push_back(static_cast<int>(descriptor));
    }
  }
  std::erase_if(processors_, [](const Processor& processor) { return processor.events.empty(); });
  return processors_.empty() ? ESRCH : 0;
}

int PerfEvents::MapRings(size_t bytes) {
  UnmapRings();
  ring_bytes_ = bytes;
  for (Processor& processor : processors_) {
    void* ring = mmap(nullptr, getpagesize() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                      processor.events[0], 0);
    if (ring == MAP_FAILED) return errno;
    processor.ring = ring;
  }
  return 0;
}

void PerfEvents::UnmapRings() {
  for (Processor& processor : processors_) {
    if (processor.ring != nullptr) munmap(processor.ring, getpagesize() + ring_bytes_);
    processor.ring = nullptr;
  }
}

void PerfEvents::Enable(bool enabled) {
  for (const Processor& processor : processors_) {
    for (const int event : processor.events)
      ioctl(event, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
  }
}

// False for a sample of a forked child, or of 32-bit code.
bool PerfEvents::ParseSample() {
  const auto start = StartOf<SampleStart>(record_);
  if (start.pid != pid_ || start.register_abi != PERF_SAMPLE_REGS_ABI_64) return false;
  sample_.tid = start.tid;
  sample_.time_ns = start.time_ns;
  ThreadSnapshot& snapshot = sample_.snapshot;
  for (int index = 0; index < kSampledRegisterCount; ++index) {
    const int number = DwarfNumber(index);
    (number == kProgramCounter ? snapshot.pc : snapshot.registers[number]) = start.registers[index];
  }
  uint64_t valid_bytes = 0;
  const size_t stack_end = sizeof(start) + start.stack_bytes;
  if (start.stack_bytes != 0 && stack_end + sizeof(valid_bytes) <= record_.size())
    std::memcpy(&valid_bytes, &record_[stack_end], sizeof(valid_bytes));
  snapshot.stack.assign(record_, sizeof(start), valid_bytes);
  return true;
}

void PerfEvents::Drain(absl::FunctionRef<void(const PerfSample&)> on_sample,
                       absl::FunctionRef<void()> on_new_code) {
  for (const Processor& processor : processors_) {
    auto* page = static_cast<perf_event_mmap_page*>(processor.ring);
    const char* data = static_cast<const char*>(processor.ring) + getpagesize();
    const uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
    for (uint64_t tail = page->data_tail; tail < head;) {
      CopyFromRing(data, ring_bytes_, tail, sizeof(perf_event_header), record_);
      const auto header = StartOf<perf_event_header>(record_);
      CopyFromRing(data, ring_bytes_, tail, header.size, record_);
      tail += std::max<size_t>(header.size, sizeof(header));
      __atomic_store_n(&page->data_tail, tail, __ATOMIC_RELEASE);
      if (header.type == PERF_RECORD_SAMPLE && ParseSample()) on_sample(sample_);
      if (header.type == PERF_RECORD_LOST) lost_samples_ += StartOf<LossRecord>(record_).count;
      // Generated code is in a mapping named //anon.
      if (header.type == PERF_RECORD_MMAP && StartOf<MappingStart>(record_).pid == pid_ &&
          record_.compare(sizeof(MappingStart), 2, "//") != 0) {
        on_new_code();
      }
    }
  }
}

}  // namespace callspan::attach
