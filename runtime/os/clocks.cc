// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/clocks.h"

#include <elf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

using GetTime = int(clockid_t, timespec*);
GetTime* vdso_get_time = nullptr;

// The vDSO is mapped whole, section headers included.
GetTime* FindInVdso(const char* image) {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(image);
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(image + header->e_shoff);
  for (int i = 0; i < header->e_shnum; ++i) {
    if (sections[i].sh_type != SHT_DYNSYM) continue;
    const auto* symbols = reinterpret_cast<const Elf64_Sym*>(image + sections[i].sh_offset);
    const char* names = image + sections[sections[i].sh_link].sh_offset;
    for (size_t s = 0; s < sections[i].sh_size / sizeof(Elf64_Sym); ++s) {
      const char* name = names + symbols[s].st_name;
      if (strcmp(name, "__vdso_clock_gettime") == 0 ||
          strcmp(name, "__kernel_clock_gettime") == 0) {
        const Elf64_Shdr& code = sections[symbols[s].st_shndx];
        return reinterpret_cast<GetTime*>(reinterpret_cast<uintptr_t>(image) + code.sh_offset +
                                          symbols[s].st_value - code.sh_addr);
      }
    }
  }
  return nullptr;
}

bool CounterReadsFault() {
  int setting = PR_TSC_ENABLE;
  Syscall(SYS_prctl, PR_GET_TSC, &setting);
  return setting != PR_TSC_ENABLE;
}

}  // namespace

void FindFastClocks() {
  const int saved_errno = errno;
  const auto* image = reinterpret_cast<const char*>(getauxval(AT_SYSINFO_EHDR));
  errno = saved_errno;
  if (image != nullptr && !CounterReadsFault()) vdso_get_time = FindInVdso(image);
}

uint64_t ReadClockNs(clockid_t clock) {
  timespec time{};
  if (vdso_get_time != nullptr) {
    vdso_get_time(clock, &time);
  } else {
    Syscall(SYS_clock_gettime, clock, &time);
  }
  return time.tv_sec * kNsPerSecond + time.tv_nsec;
}

void SleepNs(uint64_t ns) {
  const timespec time = {static_cast<time_t>(ns / kNsPerSecond),
                         static_cast<long>(ns % kNsPerSecond)};
  Syscall(SYS_nanosleep, &time, nullptr);
}

bool CounterIsUsable() {
  if (CounterReadsFault()) return false;
  // The kernel's choice comes first: hypervisors often hide the processor's own flag.
  char source[32];
  ReadSmallFile("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                sizeof(source));
  if (strcmp(source, "tsc\n") == 0) return true;
  const bool rejected = strcmp(source, "hpet\n") == 0 || strcmp(source, "acpi_pm\n") == 0;
  return !rejected && CounterIsInvariant();
}

}  // namespace callspan::runtime
