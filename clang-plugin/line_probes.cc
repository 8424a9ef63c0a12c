// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/line_probes.h"

#include <memory>
#include <vector>

#include "clang-plugin/function_records.h"
#include "clang-plugin/llvm_compat.h"
#include "clang-plugin/marks.h"
#include "clang-plugin/probe_emitter.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/MemoryBuffer.h"

namespace callspan::plugin {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

constexpr char kMarkName[] = "callspan.line";

struct Line {
  const llvm::DIFile* file = nullptr;
  uint32_t number = 0;

  bool operator==(const Line&) const = default;
};

Line LineOf(const llvm::DILocation& location) { return {location.getFile(), location.getLine()}; }

struct Mark {
  Instruction* before;
  Line line;
};

// Only the text tells the jump that ends a block from a `break`, or a loop over a range from
// others.
class Sources {
 public:
  bool IsAt(const llvm::DILocation& location, llvm::StringRef character) {
    auto [entry, is_new] = files_.try_emplace(location.getFile());
    File& file = entry->second;
    if (is_new) {
      if (auto buffer = llvm::MemoryBuffer::getFile(PathOf(*location.getFile()))) {
        file.text = std::move(*buffer);
        file.text->getBuffer().split(file.lines, '\n');
      }
    }
    return location.getLine() <= file.lines.size() && location.getColumn() != 0 &&
           file.lines[location.getLine() - 1].substr(location.getColumn() - 1, 1) == character;
  }

 private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> text;
    llvm::SmallVector<llvm::StringRef, 0> lines;
  };

  llvm::DenseMap<const llvm::DIFile*, File> files_;
};

// A destructor or a cleanup function, as opposed to the bookkeeping of scopes and handlers.
bool CallsUserCode(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call)) return false;
  const std::string_view name = call->getCalledOperand()->getName();
  return !name.starts_with("__cxa_") && !name.starts_with("__clang_");
}

// The line that an instruction does the work of, if any.
Line StatementLineOf(const Instruction& instruction, Sources& sources) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (location == nullptr || location->getLine() == 0 || location->getFile() == nullptr ||
      instruction.isDebugOrPseudoInst() || instruction.isLifetimeStartOrEnd() ||
      llvm::isa<llvm::PHINode, llvm::LandingPadInst, llvm::UnreachableInst, llvm::AllocaInst>(
          instruction) ||
      (sources.IsAt(*location, "}") && !CallsUserCode(instruction))) {
    return {};
  }
  return LineOf(*location);
}

// A probe here would keep one coroutine from resuming the next with a jump.
bool SuspendsCoroutine(const BasicBlock& block) {
  return llvm::any_of(block, [](const Instruction& instruction) {
    const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    return intrinsic != nullptr && (intrinsic->getIntrinsicID() == llvm::Intrinsic::coro_suspend ||
                                    intrinsic->getIntrinsicID() == llvm::Intrinsic::coro_end);
  });
}

// The block that begins each turn of a loop, with the place of the loop's keyword.
using Loops = llvm::DenseMap<const BasicBlock*, const llvm::DILocation*>;

Loops FindLoops(const llvm::Function& function) {
  Loops loops;
  for (const BasicBlock& latch : function) {
    const Instruction* jump = latch.getTerminator();
    const llvm::MDNode* loop = jump->getMetadata(llvm::LLVMContext::MD_loop);
    if (loop == nullptr || loop->getNumOperands() < 2) continue;
    const auto* start = llvm::dyn_cast<llvm::DILocation>(loop->getOperand(1));
    if (start != nullptr) loops[jump->getSuccessor(0)] = start;
  }
  return loops;
}

// Returns the line that the turn begins in, if that needs no further mark.
Line MarkTurn(BasicBlock& header, const llvm::DILocation& start, Sources& sources,
              std::vector<Mark>& marks) {
  // The test of a loop over a range is not in the source, so it is no hit.
  const llvm::DILocation* first = header.front().getDebugLoc().get();
  if (first != nullptr && first->getLine() != 0 && sources.IsAt(*first, ":")) return LineOf(*first);
  if (header.getTerminator()->getDebugLoc().get() == &start) return {};
  // The first line of `for (;;)`, `while (true)` or `do` has no code, yet counts every turn.
  marks.push_back({&*header.getFirstInsertionPt(), LineOf(start)});
  return LineOf(start);
}

// The line of the opening brace counts the calls.
Line MarkEntry(llvm::Function& function, std::vector<Mark>& marks) {
  const llvm::DISubprogram& subprogram = *function.getSubprogram();
  const Line line = {subprogram.getFile(), subprogram.getScopeLine()};
  if (line.file == nullptr || line.number == 0) return {};
  marks.push_back({FirstAfterAllocas(function), line});
  return line;
}

std::vector<Mark> FindMarks(llvm::Function& function, Sources& sources) {
  std::vector<Mark> marks;
  const Loops loops = FindLoops(function);
  llvm::DenseMap<const BasicBlock*, Line> last_lines;
  for (BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    if (SuspendsCoroutine(*block)) continue;
    Line current;
    if (block->isEntryBlock()) {
      current = MarkEntry(function, marks);
    } else if (const llvm::DILocation* start = loops.lookup(block)) {
      current = MarkTurn(*block, *start, sources, marks);
    } else if (!block->isLandingPad()) {
      // A block that only continues a line runs no more often than its start.
      current = last_lines.lookup(block->getUniquePredecessor());
    }
    for (Instruction& instruction : *block) {
      const Line line = StatementLineOf(instruction, sources);
      if (line.number != 0 && line != current) {
        marks.push_back({&instruction, line});
        current = line;
      }
      if (&instruction == block->getTerminatingMustTailCall()) break;
    }
    last_lines[block] = current;
  }
  return marks;
}

// Inlined, its lines would count as lines of the caller.
void KeepOutOfLine(llvm::Function& function) {
  function.addFnAttr(llvm::Attribute::NoInline);
  for (llvm::User* user : function.users()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    // The `flatten` attribute puts this on calls.
    if (call != nullptr) call->removeFnAttr(llvm::Attribute::AlwaysInline);
  }
}

llvm::FunctionCallee DeclareMark(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  const auto attributes = llvm::AttributeList::get(
      context, llvm::AttributeList::FunctionIndex,
      {llvm::Attribute::NoUnwind, llvm::Attribute::WillReturn, llvm::Attribute::NoMerge});
  return module.getOrInsertFunction(kMarkName, attributes, llvm::Type::getVoidTy(context),
                                    PointerTo(llvm::Type::getInt8Ty(context)));
}

}  // namespace

void AddLineMarks(llvm::Module& module, llvm::ArrayRef<llvm::Function*> functions) {
  RecordEmitter records(module);
  Sources sources;
  for (llvm::Function* function : functions) {
    KeepOutOfLine(*function);
    for (const Mark& mark : FindMarks(*function, sources)) {
      llvm::IRBuilder<> builder(mark.before);
      llvm::Value* record = records.ForLine(*function, PathOf(*mark.line.file), mark.line.number);
      builder.CreateCall(DeclareMark(module),
                         builder.CreatePointerCast(record, PointerTo(builder.getInt8Ty())));
    }
  }
}

bool IsLineMark(const Instruction& instruction) { return IsMark(instruction, kMarkName); }

void ExpandLineMarks(llvm::Module& module) {
  llvm::Function* declaration = module.getFunction(kMarkName);
  if (declaration == nullptr) return;
  for (llvm::Function& function : module) {
    std::vector<Instruction*> marks;
    for (Instruction& instruction : llvm::instructions(function)) {
      if (IsLineMark(instruction)) marks.push_back(&instruction);
    }
    // Backwards, so that no split moves more than one statement.
    for (Instruction* mark : llvm::reverse(marks)) {
      EmitProbe(mark, Hook::kLine, mark->getOperand(0));
      mark->eraseFromParent();
    }
  }
  declaration->eraseFromParent();
}

}  // namespace callspan::plugin
