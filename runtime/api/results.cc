// SPDX-License-Identifier: Apache-2.0
// A program's own totals by function.
#include <errno.h>
#include <string.h>

#include "runtime/api/api.h"
#include "runtime/core/recording.h"
#include "runtime/core/thread_tallies.h"
#include "runtime/functions/function_table.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/os/side_stack.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime::api {
namespace {

template <typename T>
class PageArray {
 public:
  explicit PageArray(size_t count)
      : bytes_(Max<size_t>(count, 1) * sizeof(T)), items_(static_cast<T*>(MapPages(bytes_))) {}
  ~PageArray() {
    if (items_ != nullptr) UnmapPages(items_, bytes_);
  }
  PageArray(const PageArray&) = delete;
  PageArray& operator=(const PageArray&) = delete;

  bool ok() const { return items_ != nullptr; }
  T& operator[](size_t index) const { return items_[index]; }

 private:
  size_t bytes_;
  T* items_;
};

struct Times {
  void operator+=(const Times& more) {
    ticks += more.ticks;
    wait_ns += more.wait_ns;
  }

  uint64_t ticks;
  uint64_t wait_ns;
};

struct FunctionTotals {
  uint64_t calls;
  Times self;
  Times total;
  uint32_t open_calls;
  bool counted;  // Some of its calls have no time.
};

// A node's place in a walk of the tree. It is found by the node's slot in the tree's own table.
struct Links {
  const Node* first_child;
  const Node* next_sibling;
  Times total;
};

size_t SlotOf(const CallTree& tree, const Node* node) {
  size_t index = HashChild(node->parent, node->gate);
  while (tree.table->entries()[index & tree.table->mask] != node) ++index;
  return index & tree.table->mask;
}

// Statements and hidden calls are self time of their parent.
uint32_t OwnerOf(const Node* node) {
  while ((node->flags & (format::kNodeLine | format::kNodeHidden)) != 0) node = ParentOf(node);
  return node->function;
}

bool AddTree(const CallTree& tree, const PageArray<FunctionTotals>& functions) CALLSPAN_LOCKED {
  const PageArray<Links> all_links(tree.table->mask + 1);
  if (!all_links.ok()) return false;
  const auto links = [&](const Node* node) -> Links& { return all_links[SlotOf(tree, node)]; };
  ForEachNode(tree, [&](const Node& node) {
    links(&node).total = {node.self_ticks, node.wait_ns};
    functions[OwnerOf(&node)].self += links(&node).total;
    functions[node.function].calls += (node.flags & format::kNodeHidden) == 0 ? node.calls : 0;
    functions[node.function].counted |= (node.flags & format::kNodeCounted) != 0;
    if (node.parent == 0) return;
    links(&node).next_sibling = links(ParentOf(&node)).first_child;
    links(ParentOf(&node)).first_child = &node;
  });
  for (const Node* node = tree.root; node != nullptr;) {
    Links& own = links(node);
    if (const Node* child = own.first_child) {
      own.first_child = links(child).next_sibling;
      ++functions[child->function].open_calls;
      node = child;
      continue;
    }
    if (node->parent != 0) {
      FunctionTotals& function = functions[node->function];
      if (--function.open_calls == 0) function.total += own.total;
      links(ParentOf(node)).total += own.total;
    }
    node = ParentOf(node);
  }
  return true;
}

struct Row {
  callspan_function function;
  char name[select::Spelling::kCapacity + 1];
};

[[gnu::noinline]] void SpellName(Row& row) {
  static char buffer[select::Spelling::kCapacity];
  select::Candidate candidate(row.function.symbol);
  const select::Text name = candidate.ShortName(buffer).First(sizeof(buffer));
  memcpy(row.name, name.data, name.size);
  row.name[name.size] = '\0';
  row.function.name = row.name;
}

bool FillRow(size_t index, const FunctionTotals& totals, Row& row) {
  const Exclusive exclusive;
  const CalledFunction& called = recording().functions[index + 1];
  if (called.record->kind == format::FunctionKind::kLine) return false;
  const auto* symbol = reinterpret_cast<const char*>(called.record + 1);
  const bool has_wall = state.timed && !totals.counted;
  const bool has_cpu = has_wall && state.options.cpu_time != format::CpuTime::kOff;
  const auto wall = [&](const Times& times) {
    return has_wall ? static_cast<int64_t>(TicksToNs(times.ticks)) : -1;
  };
  const auto cpu = [&](const Times& times) {
    return has_cpu ? static_cast<int64_t>(Excess(TicksToNs(times.ticks), times.wait_ns)) : -1;
  };
  row.function = {symbol,
                  symbol,
                  symbol + strlen(symbol) + 1,
                  called.record->line,
                  totals.calls,
                  wall(totals.total),
                  wall(totals.self),
                  cpu(totals.total),
                  cpu(totals.self)};
  RunOnSideStack(select::kStackBytes, [&] { SpellName(row); });
  return true;
}

size_t CountFunctions() {
  const Exclusive exclusive;
  return HasRecording() ? recording().functions.size() : SIZE_MAX;
}

// EAGAIN if more functions have been called than there is room for.
int AddTrees(const PageArray<FunctionTotals>& functions, size_t room, size_t* count) {
  const Exclusive exclusive;
  BringFileUpToDate();
  *count = recording().functions.size();
  if (*count > room) return EAGAIN;
  for (const Thread* thread : recording().threads.all()) {
    if (!AddTree(thread->tree, functions)) return ENOMEM;
    ForEachTally(*thread, [&](uint32_t tally, uint64_t calls, bool shown) {
      if (!shown || calls == 0) return;
      FunctionTotals& function = functions[TalliedFunction(tally).entry().file_id];
      function.calls += calls;
      function.counted = true;
    });
  }
  return 0;
}

}  // namespace

// The visitor runs without the lock, since it is the program's own code.
int VisitFunctions(callspan_visitor* visit, void* context) {
  if (visit == nullptr) return EINVAL;
  size_t count = CountFunctions();
  if (count == SIZE_MAX) return ENODATA;
  if (state.options.mode == format::Mode::kSample) return ENOTSUP;
  for (;;) {
    const size_t room = 2 * count;
    const PageArray<FunctionTotals> functions(room + 1);
    const PageArray<Row> row(1);
    const int result = functions.ok() && row.ok() ? AddTrees(functions, room, &count) : ENOMEM;
    if (result == EAGAIN) continue;
    for (size_t i = 0; result == 0 && i < count; ++i) {
      const FunctionTotals& totals = functions[i + 1];
      if ((totals.calls != 0 || totals.self.ticks != 0) && FillRow(i, totals, row[0])) {
        visit(&row[0].function, context);
      }
    }
    return result;
  }
}

}  // namespace callspan::runtime::api
