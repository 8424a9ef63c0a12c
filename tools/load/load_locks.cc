// SPDX-License-Identifier: Apache-2.0
#include "tools/load/load_locks.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "plugin-policy/system_folders.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/arithmetic.h"
#include "tools/base/text.h"
#include "tools/recording/locks.h"
#include "tools/recording/nodes.h"

namespace callspan {
namespace {

using format::LockRole;

// The call paths of one thread's nodes.
class NodePaths {
 public:
  NodePaths(const ProcessReader& reader, const ProcessFile& file, uint32_t tree) {
    uint32_t open_depth = 0;
    numbers_ = ReadNodes(reader, tree, [&](const format::Node& node, uint32_t parent) {
      if (node.frame != format::kFrameClosed && node.depth > open_depth) {
        open_depth = node.depth;
        innermost_open_ = static_cast<uint32_t>(steps_.size());
      }
      const bool shown = (node.flags & (format::kNodeHidden | format::kNodeLine)) == 0;
      steps_.push_back({parent, shown ? file.functions.Get(node.function) : kNoFunction});
    });
  }

  std::vector<FunctionId> PathAt(uint64_t address) const {
    return PathOf(numbers_.Find(address).value_or(0));
  }
  std::vector<FunctionId> OpenPath() const { return PathOf(innermost_open_); }

 private:
  struct Step {
    uint32_t parent;
    FunctionId function;
  };

  std::vector<FunctionId> PathOf(uint32_t node) const {
    std::vector<FunctionId> path;
    for (; node != 0; node = steps_[node].parent) {
      if (steps_[node].function != kNoFunction) path.push_back(steps_[node].function);
    }
    std::ranges::reverse(path);
    return path;
  }

  NodeNumbers numbers_;
  std::vector<Step> steps_;
  uint32_t innermost_open_ = 0;
};

bool IsInSystemHeader(const SourceFrame& frame) {
  const auto has = [&](std::string_view folder) {
    return frame.place.file.find(folder) != std::string::npos;
  };
  return std::ranges::any_of(policy::kCompilerFolders, has) ||
         std::ranges::any_of(policy::kLibraryFolders, has);
}

class LockLoader {
 public:
  LockLoader(const ProcessReader& reader, const Records& records, const ProcessFile& file,
             CodeNames& names, FunctionTable& functions)
      : reader_(reader), records_(records), file_(file), names_(names), functions_(functions) {}

  ProcessLocks Load(uint64_t end_ns) && {
    for (const format::Lock& entry : ReadLockEntries(reader_)) AddLock(entry);
    std::vector<format::LockPath> paths = ReadLockPaths(reader_);
    std::ranges::stable_sort(paths, {}, &format::LockPath::tree);
    for (const format::LockPath& path : paths) AddPath(path);
    // During a pause, waits end unseen.
    if (reader_.header().control.actual != format::Activity::kPaused) {
      for (const format::ThreadLocksRecord& thread : records_.thread_locks)
        AddOpenWait(thread, end_ns);
    }
    for (const OpenLockWait& wait : result_.open_waits) BlameHolder(wait);
    ListUses();
    return std::move(result_);
  }

 private:
  std::string NameOf(const format::Lock& entry) {
    if (entry.id == format::kOtherLocks) return "(other locks)";
    if (entry.id == format::kOtherConditions) return "(other condition variables)";
    if (entry.module == 0) return absl::StrCat("0x", absl::Hex(entry.address));
    return LockNameOf(names_.Lookup(entry.module, entry.module_address).front().symbol);
  }

  void AddLock(const format::Lock& entry) {
    uint64_t acquisitions = entry.acquisitions;
    if (entry.id == format::kOtherLocks) {
      for (const format::ThreadLocksRecord& thread : records_.thread_locks)
        acquisitions += thread.other_acquisitions;
      // A running process may have been read between two threads' changes.
      if (static_cast<int64_t>(acquisitions) < 0) acquisitions = 0;
    }
    result_.locks[entry.id] = {.name = NameOf(entry),
                               .kind = entry.kind,
                               .address = entry.address,
                               .acquisitions = acquisitions,
                               .waits = entry.waits,
                               .wait_ns = file_.clock.DurationNs(entry.wait_ticks),
                               .longest_wait_ns = file_.clock.DurationNs(entry.longest_wait_ticks)};
  }

  const NodePaths& PathsOf(uint32_t tree) {
    if (tree_paths_ == nullptr || tree != tree_)
      tree_paths_ = std::make_unique<NodePaths>(reader_, file_, tree_ = tree);
    return *tree_paths_;
  }

  // Where no call was recorded, as outside a session, the function that asked stands for the path.
  LockPlace PlaceOf(const format::LockPath& path) {
    LockPlace place = {PathsOf(path.tree).PathAt(path.node), "", 0};
    if (path.site_module == 0) return place;
    std::span<const SourceFrame> frames = names_.Lookup(path.site_module, path.site_address);
    while (frames.size() > 1 && IsInSystemHeader(frames.back()))
      frames = frames.first(frames.size() - 1);
    if (!IsInSystemHeader(frames.back()) && frames.back().place.line != 0) {
      place.file = frames.back().place.file;
      place.line = frames.back().place.line;
    }
    if (!place.path.empty() && path.lacks_asker == 0) return place;
    const FunctionId asker = functions_.Intern(names_.Describe(path.site_module, frames.front()));
    if (place.path.empty() || place.path.back() != asker) place.path.push_back(asker);
    return place;
  }

  void AddUse(uint32_t lock, LockRole role, const LockPlace& place, uint64_t waits, uint64_t ns) {
    if (waits == 0 && ns == 0) return;
    auto& [all_waits, all_ns] = uses_[{lock, role, place}];
    all_waits += waits;
    all_ns += ns;
    if (role == LockRole::kHolder) blamed_ns_[lock] += ns;
  }

  void AddPath(const format::LockPath& path) {
    const LockPlace& place = result_.places[path.id] = PlaceOf(path);
    AddUse(path.lock, path.role, place, path.waits, file_.clock.DurationNs(path.wait_ticks));
  }

  bool HasEnded(const format::ThreadLocksRecord& thread) const {
    const auto record = records_.threads.find(thread.tree);
    return record != records_.threads.end() && (record->second.flags & format::kThreadEnded) != 0;
  }

  LockPlace WaitingPlace(const format::ThreadLocksRecord& thread) const {
    const auto place = result_.places.find(thread.wait_path);
    return place != result_.places.end() ? place->second : LockPlace();
  }

  LockHolder HolderOf(const format::ThreadLocksRecord& thread) {
    if (HasEnded(thread)) return {thread.tid, true, {}};
    const auto [known, added] = holder_paths_.try_emplace(thread.tree);
    if (added) {
      known->second =
          thread.awaited_address != 0 ? WaitingPlace(thread).path : PathsOf(thread.tree).OpenPath();
    }
    return {thread.tid, false, {known->second, "", 0}};
  }

  void AddOpenWait(const format::ThreadLocksRecord& thread, uint64_t end_ns) {
    const auto found = result_.locks.find(thread.awaited_lock);
    if (thread.awaited_address == 0 || HasEnded(thread) || found == result_.locks.end()) return;
    Lock& lock = found->second;
    const uint64_t start_ns = file_.clock.TimeNs(thread.wait_start_ticks);
    OpenLockWait wait = {
        thread.tid,
        thread.awaited_lock,
        lock.address != 0 ? lock.name : absl::StrCat("0x", absl::Hex(thread.awaited_address)),
        start_ns,
        Excess(end_ns, start_ns),
        thread.wait_has_deadline != 0,
        WaitingPlace(thread)};
    for (const format::ThreadLocksRecord& other : records_.thread_locks) {
      if (std::ranges::count(other.held_addresses, thread.awaited_address) != 0)
        wait.holders.push_back(HolderOf(other));
    }
    ++lock.open_waits;
    lock.wait_ns += wait.wait_ns;
    lock.longest_wait_ns = std::max(lock.longest_wait_ns, wait.wait_ns);
    AddUse(wait.lock, LockRole::kWaiter, wait.place, 0, wait.wait_ns);
    result_.open_waits.push_back(std::move(wait));
  }

  // Holders are charged as they release a lock, so the present one has yet to be. Earlier ones may
  // have been charged for part of the same wait.
  void BlameHolder(const OpenLockWait& wait) {
    if (wait.holders.empty()) return;
    const uint64_t ns =
        std::min(wait.wait_ns, Excess(result_.locks.at(wait.lock).wait_ns, blamed_ns_[wait.lock]));
    AddUse(wait.lock, LockRole::kHolder, wait.holders.front().place, 1, ns);
  }

  void ListUses() {
    for (const auto& [key, total] : uses_) {
      const auto& [id, role, place] = key;
      const auto lock = result_.locks.find(id);
      if (lock == result_.locks.end()) continue;
      (role == LockRole::kWaiter ? lock->second.waiters : lock->second.holders)
          .push_back({place, total.first, total.second});
    }
    for (auto& [id, lock] : result_.locks) {
      std::ranges::stable_sort(lock.waiters, std::greater(), &LockUse::wait_ns);
      std::ranges::stable_sort(lock.holders, std::greater(), &LockUse::wait_ns);
    }
  }

  const ProcessReader& reader_;
  const Records& records_;
  const ProcessFile& file_;
  CodeNames& names_;
  FunctionTable& functions_;
  ProcessLocks result_;
  // The waits and their time, by lock, role and place.
  std::map<std::tuple<uint32_t, LockRole, LockPlace>, std::pair<uint64_t, uint64_t>> uses_;
  std::map<uint32_t, uint64_t> blamed_ns_;                    // By lock.
  std::map<uint32_t, std::vector<FunctionId>> holder_paths_;  // By tree.
  uint32_t tree_ = 0;
  std::unique_ptr<NodePaths> tree_paths_;  // Of `tree_`.
};

}  // namespace

std::shared_ptr<const ProcessLocks> LoadLocks(const ProcessReader& reader, const Records& records,
                                              const ProcessFile& file, uint64_t end_ns,
                                              CodeNames& names, FunctionTable& functions) {
  if (reader.index().Chunks(format::ChunkKind::kLocks).empty()) return nullptr;
  return std::make_shared<ProcessLocks>(
      LockLoader(reader, records, file, names, functions).Load(end_ns));
}

std::string LockNameOf(const std::string& symbol) {
  const size_t offset = std::min(symbol.rfind("+0x"), symbol.size());
  return ValidUtf8(select::ShortName(symbol.substr(0, offset)) + symbol.substr(offset));
}

}  // namespace callspan
