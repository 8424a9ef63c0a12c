// SPDX-License-Identifier: Apache-2.0
#include "tools/live/live_process.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "absl/strings/escaping.h"
#include "runtime/abi/thunk_code.h"
#include "tools/base/arithmetic.h"
#include "tools/base/errors.h"
#include "tools/recording/proc_files.h"

namespace callspan {
namespace {

namespace fs = std::filesystem;

// Ends the walk of a corrupt stack that loops.
constexpr size_t kMostFrames = 1 << 20;
constexpr size_t kMostSampledFrames = 1024;

// A path that opens, here, the file that the process has mapped under `name`.
std::string PathOfMapped(uint32_t pid, const std::string& name) {
  if (!name.starts_with('/')) return name.starts_with("[vdso") ? "linux-vdso.so.1" : "";
  std::error_code error;
  const std::string program = ProcPath(pid, "exe");
  // In a container the path starts at the process's root; after a mere chroot, at ours.
  const std::string inside = ProcPath(pid, "root") + name;
  if (fs::read_symlink(program, error) == name)
    return fs::equivalent(program, name, error) ? name : program;
  return fs::exists(inside, error) && !fs::equivalent(inside, name, error) ? inside : name;
}

// Null if the unwind tables lack the code. The caller frees the result.
Dwarf_Frame* NewUnwindRules(Dwfl* session, Dwarf_Addr pc) {
  Dwfl_Module* module = dwfl_addrmodule(session, pc);
  Dwarf_Addr bias = 0;
  Dwarf_CFI* tables = module == nullptr ? nullptr : dwfl_module_eh_cfi(module, &bias);
  Dwarf_Frame* rules = nullptr;
  return tables != nullptr && dwarf_cfi_addrframe(tables, pc - bias, &rules) == 0 ? rules : nullptr;
}

bool HasUnwindRules(Dwfl* session, Dwarf_Addr pc) {
  Dwarf_Frame* rules = NewUnwindRules(session, pc);
  const bool found = rules != nullptr;
  std::free(rules);
  return found;
}

// Whether the unwind tables say that the code has no caller. libdw ends a walk in the same way when
// it merely lacks a register.
bool IsOutermost(Dwfl* session, Dwarf_Addr pc) {
  Dwarf_Frame* rules = NewUnwindRules(session, pc);
  if (rules == nullptr) return false;
  Dwarf_Op room[3];
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  const int return_address = dwarf_frame_info(rules, nullptr, nullptr, nullptr);
  const bool undefined =
      dwarf_frame_register(rules, return_address, room, &operations, &count) == 0 && count == 0 &&
      operations == room;
  std::free(rules);
  return undefined;
}

MachineFrame FrameAt(Dwfl* session, uint32_t pid, Dwarf_Addr pc, uint64_t stack_pointer) {
  Dwfl_Module* module = dwfl_addrmodule(session, pc);
  Dwarf_Addr bias = 0;
  if (module == nullptr || dwfl_module_getelf(module, &bias) == nullptr)
    return {.stack_pointer = stack_pointer};
  const char* name =
      dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  const unsigned char* bits = nullptr;
  GElf_Addr unused = 0;
  const int size = dwfl_module_build_id(module, &bits, &unused);
  const std::string build_id = size <= 0
                                   ? ""
                                   : absl::BytesToHexString({reinterpret_cast<const char*>(bits),
                                                             static_cast<size_t>(size)});
  return {{PathOfMapped(pid, name), build_id}, pc - bias, stack_pointer};
}

// A timed library call returns to a thunk, in memory that libdw takes for no module's. Gives the
// true return address for that one, and any other word as it is.
uint64_t PastThunk(int memory, uint64_t word) {
  constexpr abi::ThunkStart kStart;
  if (word % THUNK_SIZE != sizeof(kStart.call)) return word;
  // Pointer authentication signs a return address in its high bits.
  const auto thunk = static_cast<off_t>((word - sizeof(kStart.call)) % (uint64_t{1} << 48));
  char code[sizeof(kStart)];
  uint64_t caller = 0;
  return pread(memory, code, sizeof(code), thunk) == sizeof(code) &&
                 std::memcmp(code, &kStart, sizeof(code)) == 0 &&
                 pread(memory, &caller, sizeof(caller),
                       thunk + THUNK_AREA_SIZE + SITE_CALLER_ADDRESS) == sizeof(caller)
             ? caller
             : word;
}

}  // namespace

uint32_t ThreadWithMemory(uint32_t pid) {
  const auto has_memory = [](uint32_t tid) { return !StatusField(tid, "VmSize").empty(); };
  if (has_memory(pid)) return pid;
  const std::vector<uint32_t> tids = NumberedEntries(ProcPath(pid, "task"));
  const auto found = std::ranges::find_if(tids, has_memory);
  return found != tids.end() ? *found : pid;
}

struct LiveProcess::Callbacks {
  static LiveProcess& Of(void* argument) { return *static_cast<LiveProcess*>(argument); }

  static int FindElf(Dwfl_Module* module, void** process, const char* name, Dwarf_Addr base,
                     char** file_name, Elf** elf) {
    const std::string path = name[0] == '/' ? PathOfMapped(Of(*process).pid_, name) : name;
    return dwfl_linux_proc_find_elf(module, process, path.c_str(), base, file_name, elf);
  }

  static int FindNoDebugFile(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*,
                             const char*, GElf_Word, char**) {
    return -1;
  }

  static int Adopt(Dwfl_Module*, void** process, const char*, Dwarf_Addr, void* argument) {
    *process = argument;
    return DWARF_CB_OK;
  }

  static pid_t ListNoThread(Dwfl*, void*, void**) { return 0; }

  static bool GetThread(Dwfl*, pid_t, void* process, void** thread) {
    *thread = process;
    return true;
  }

  static bool ReadWord(Dwfl*, Dwarf_Addr address, Dwarf_Word* word, void* process) {
    const ThreadSnapshot& snapshot = *Of(process).snapshot_;
    const uint64_t offset = address - snapshot.registers.at(kStackPointerRegister);
    if (offset < snapshot.stack.size() && snapshot.stack.size() - offset >= sizeof(*word)) {
      std::memcpy(word, &snapshot.stack[offset], sizeof(*word));
    } else if (pread(Of(process).memory_, word, sizeof(*word), static_cast<off_t>(address)) !=
               sizeof(*word)) {
      return false;
    }
    *word = PastThunk(Of(process).memory_, *word);
    return true;
  }

  static bool SetRegisters(Dwfl_Thread* thread, void* process) {
    const ThreadSnapshot& snapshot = *Of(process).snapshot_;
    for (const auto& [number, value] : snapshot.registers) {
      const Dwarf_Word word = PastThunk(Of(process).memory_, value);
      dwfl_thread_state_registers(thread, number, 1, &word);
    }
    dwfl_thread_state_register_pc(thread, snapshot.pc);
    return true;
  }

  struct Walk {
    size_t most_frames;
    AddressStack stack = {};
  };

  static int AddFrame(Dwfl_Frame* frame, void* argument) {
    Walk& walk = *static_cast<Walk*>(argument);
    Dwarf_Addr pc = 0;
    bool is_running = false;
    Dwarf_Word stack_pointer = 0;
    if (!dwfl_frame_pc(frame, &pc, &is_running) ||
        dwfl_frame_reg(frame, kStackPointerRegister, &stack_pointer) != 0) {
      return DWARF_CB_ABORT;
    }
    // A return address may be past the end of its function.
    walk.stack.frames.push_back({is_running ? pc : pc - 1, stack_pointer});
    return walk.stack.frames.size() < walk.most_frames ? DWARF_CB_OK : DWARF_CB_ABORT;
  }
};

absl::StatusOr<std::unique_ptr<LiveProcess>> LiveProcess::Open(uint32_t pid) {
  static constexpr Dwfl_Callbacks kFiles = {Callbacks::FindElf, Callbacks::FindNoDebugFile, nullptr,
                                            nullptr};
  static constexpr Dwfl_Thread_Callbacks kThreads = {Callbacks::ListNoThread,
                                                     Callbacks::GetThread,
                                                     Callbacks::ReadWord,
                                                     Callbacks::SetRegisters,
                                                     nullptr,
                                                     nullptr};
  const uint32_t member = ThreadWithMemory(pid);
  const int memory = open(ProcPath(member, "mem").c_str(), O_RDONLY | O_CLOEXEC);
  if (memory < 0) {
    return Error("the memory of process ", pid, " cannot be read (", std::strerror(errno),
                 "). That takes a debugger's rights: root, or kernel.yama.ptrace_scope=0");
  }
  std::unique_ptr<LiveProcess> process(new LiveProcess(member, memory));
  Dwfl* session = process->session_ = dwfl_begin(&kFiles);
  if (session == nullptr || dwfl_linux_proc_report(session, static_cast<pid_t>(member)) != 0 ||
      dwfl_report_end(session, nullptr, nullptr) != 0 ||
      dwfl_getmodules(session, Callbacks::Adopt, process.get(), 0) != 0 ||
      !dwfl_attach_state(session, nullptr, static_cast<pid_t>(member), &kThreads, process.get())) {
    return Error("the modules of process ", pid, " cannot be read: ", dwfl_errmsg(-1));
  }
  return process;
}

LiveProcess::~LiveProcess() {
  dwfl_end(session_);
  close(memory_);
}

MachineStack LiveProcess::StackOf(uint32_t tid) {
  // A thread may block or wake between the two kinds of snapshot.
  constexpr int kAttempts = 3;
  MachineStack stack;
  for (int attempt = 0; attempt < kAttempts && stack.frames.empty(); ++attempt) {
    if (absl::StatusOr<ThreadSnapshot> blocked = SnapshotOfBlockedThread(pid_, tid, memory_);
        blocked.ok()) {
      stack = Unwind(tid, *blocked);
      if (stack.problem.empty()) break;
    }
    absl::StatusOr<ThreadSnapshot> stopped = SnapshotByStopping(pid_, tid, memory_);
    if (stopped.ok()) return Unwind(tid, *stopped);
    stack.problem = std::string(stopped.status().message());
  }
  return stack;
}

AddressStack LiveProcess::AddressesOf(uint32_t tid, const ThreadSnapshot& snapshot) {
  return Follow(tid, snapshot, kMostSampledFrames);
}

// The kernel does not show a blocked thread's frame pointer. Where the unwind tables need it, it is
// taken to be the first place above the last frame from which they lead to the outermost.
std::optional<AddressStack> LiveProcess::AddressesOfBlocked(uint32_t tid) {
  constexpr int kMostGuesses = 32;
  absl::StatusOr<ThreadSnapshot> snapshot = SnapshotOfBlockedThread(pid_, tid, memory_);
  if (!snapshot.ok()) return std::nullopt;
  AddressStack stack = AddressesOf(tid, *snapshot);
  if (stack.is_whole || stack.frames.empty()) return stack;
  const uint64_t top = snapshot->registers.at(kStackPointerRegister);
  struct {
    uint64_t caller_frame;
    uint64_t return_address;
  } record = {};
  int guesses = 0;
  for (uint64_t offset = stack.frames.back().stack_pointer - top;
       offset < Excess(snapshot->stack.size(), sizeof(record)) && guesses < kMostGuesses;
       offset += sizeof(uint64_t)) {
    std::memcpy(&record, &snapshot->stack[offset], sizeof(record));
    if (!HasUnwindRules(session_, record.return_address - 1)) continue;
    ++guesses;
    snapshot->registers[kFramePointerRegister] = top + offset;
    if (AddressStack guess = AddressesOf(tid, *snapshot); guess.is_whole) return guess;
  }
  return stack;
}

MachineFrame LiveProcess::Describe(const AddressStack::Frame& frame) {
  return FrameAt(session_, pid_, frame.address, frame.stack_pointer);
}

AddressStack LiveProcess::Follow(uint32_t tid, const ThreadSnapshot& snapshot, size_t most_frames) {
  snapshot_ = &snapshot;
  Callbacks::Walk walk = {most_frames};
  dwfl_getthread_frames(session_, static_cast<pid_t>(tid), Callbacks::AddFrame, &walk);
  snapshot_ = nullptr;
  AddressStack& stack = walk.stack;
  stack.is_whole = !stack.frames.empty() && IsOutermost(session_, stack.frames.back().address);
  return stack;
}

MachineStack LiveProcess::Unwind(uint32_t tid, const ThreadSnapshot& snapshot) {
  const AddressStack addresses = Follow(tid, snapshot, kMostFrames);
  MachineStack stack;
  for (const AddressStack::Frame& frame : addresses.frames) stack.frames.push_back(Describe(frame));
  if (!addresses.is_whole) stack.problem = "the unwind tables lead no further";
  return stack;
}

}  // namespace callspan
