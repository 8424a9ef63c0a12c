// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/value_marks.h"

#include <map>

#include "clang-plugin/llvm_compat.h"
#include "clang-plugin/marks.h"
#include "clang-plugin/source_types.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace callspan::plugin {
namespace {

using llvm::Value;

// Its operands are the function or null, the address of the result or null, and the words.
constexpr char kValueMarkName[] = "callspan.values";
constexpr unsigned kResultOperand = 1;
// Attributes. The mark has both, and its function and any copies of that have the first.
constexpr char kOwnerAttribute[] = "callspan-owner";
constexpr char kSignatureAttribute[] = "callspan-signature";

struct Parameter {
  const llvm::DILocalVariable* variable;
  Value* address;
  bool is_indirect;  // The address holds a pointer to it.
};

// By their numbers.
std::map<unsigned, Parameter> FindParameters(llvm::Function& function) {
  std::map<unsigned, Parameter> parameters;
  const auto add = [&](const llvm::DILocalVariable& variable, Value* address,
                       const llvm::DIExpression& expression) {
    if (!variable.isParameter() || variable.getScope() != function.getSubprogram() ||
        (variable.isArtificial() && variable.getName() != "this") || address == nullptr) {
      return;
    }
    parameters.emplace(variable.getArg(), Parameter{&variable, address->stripPointerCasts(),
                                                    expression.startsWithDeref()});
  };
  for (llvm::Instruction& instruction : llvm::instructions(function))
    ForEachDeclaration(instruction, add);
  return parameters;
}

// The argument that the prologue stores at `offset` in a parameter's variable, or null.
Value* ArgumentStoredAt(llvm::Function& function, const Value* variable, uint64_t offset) {
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store == nullptr) continue;
    const llvm::DataLayout& layout = function.getParent()->getDataLayout();
    llvm::APInt start(layout.getIndexTypeSizeInBits(store->getPointerOperandType()), 0);
    const Value* base =
        store->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, start, true);
    Value* stored = store->getValueOperand();
    while (auto* cast = llvm::dyn_cast<llvm::CastInst>(stored)) stored = cast->getOperand(0);
    if (base == variable && llvm::isa<llvm::Argument>(stored) &&
        (start == offset || stored->getType()->isAggregateType())) {
      return stored;
    }
  }
  return nullptr;
}

llvm::Function* DeclareValueMark(llvm::Module& module) {
  if (llvm::Function* known = module.getFunction(kValueMarkName)) return known;
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), true);
  auto* mark =
      llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, kValueMarkName, module);
  for (const auto kind : {llvm::Attribute::NoUnwind, llvm::Attribute::WillReturn,
                          llvm::Attribute::NoFree, llvm::Attribute::NoSync}) {
    mark->addFnAttr(kind);
  }
  WriteOnlyInaccessibleMemory(*mark);
  return mark;
}

void InsertValueMark(llvm::Function& function, llvm::ArrayRef<Value*> operands,
                     const std::string& signature) {
  llvm::IRBuilder<> builder(FirstAfterAllocas(function));
  llvm::CallInst* mark = builder.CreateCall(DeclareValueMark(*function.getParent()), operands);
  const auto add = [&](const char* name, llvm::StringRef text) {
    mark->addFnAttr(llvm::Attribute::get(function.getContext(), name, text));
  };
  add(kOwnerAttribute, function.getName());
  add(kSignatureAttribute, signature);
  add("call-inline-cost", "0");
  function.addFnAttr(kOwnerAttribute, function.getName());
  for (unsigned i = 0; i < operands.size(); ++i) {
    if (operands[i]->getType()->isPointerTy()) OnlyReadThrough(*mark, i);
  }
}

llvm::CallInst* AsValueMark(llvm::Instruction& instruction) {
  return IsMark(instruction, kValueMarkName) ? llvm::cast<llvm::CallInst>(&instruction) : nullptr;
}

bool IsInItsOwner(const llvm::CallInst& mark) {
  return mark.getAttributes().getFnAttr(kOwnerAttribute) ==
         mark.getFunction()->getFnAttribute(kOwnerAttribute);
}

// Where tail recursion has become a loop, the mark is in that loop.
Value* ValueAtEntry(Value* operand, const llvm::BasicBlock& entry) {
  operand = operand->stripPointerCasts();
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(operand)) {
    if (phi->getBasicBlockIndex(&entry) < 0) return nullptr;
    operand = phi->getIncomingValueForBlock(&entry)->stripPointerCasts();
  }
  return llvm::isa<llvm::Argument, llvm::Constant>(operand) ? operand : nullptr;
}

}  // namespace

void AddValueMark(llvm::Function& function) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  if (subprogram == nullptr ||
      subprogram->getUnit()->getEmissionKind() != llvm::DICompileUnit::FullDebug) {
    return;
  }
  llvm::Type* byte = llvm::Type::getInt8Ty(function.getContext());
  Value* none = llvm::ConstantPointerNull::get(PointerTo(byte));
  std::vector<Value*> operands = {none, none};
  // Once its address is taken, a function keeps a result that no caller needs. But one with a
  // single caller would then not be inlined there.
  if (!function.hasOneUse() || function.hasFnAttribute(llvm::Attribute::NoInline))
    operands[0] = &function;
  const auto types = subprogram->getType()->getTypeArray();
  policy::SourceValue result = ValueOfType(types.size() != 0 ? types[0] : nullptr);
  for (llvm::Argument& argument : function.args()) {
    if (!argument.hasStructRetAttr() || result.shape.words() == 0) continue;
    result.PassInMemory();
    operands[kResultOperand] = &argument;
  }

  std::vector<policy::SourceValue> arguments;
  for (const auto& [number, parameter] : FindParameters(function)) {
    if (arguments.size() == format::kMaxArguments) break;
    policy::SourceValue& value = arguments.emplace_back(ValueOfType(parameter.variable->getType()));
    value.name = parameter.variable->getName();
    const bool is_in_place = llvm::isa<llvm::Argument>(parameter.address);
    if (is_in_place || parameter.is_indirect) value.PassInMemory();
    for (uint64_t word = 0; word < value.shape.words(); ++word) {
      Value* argument = is_in_place
                            ? parameter.address
                            : ArgumentStoredAt(function, parameter.address, word * sizeof(word));
      operands.push_back(argument != nullptr ? argument : llvm::UndefValue::get(byte));
    }
  }
  InsertValueMark(function, operands, policy::SignatureOf(result, arguments));
}

bool RemoveInlinedValueMarks(llvm::Function& function) {
  if (function.getParent()->getFunction(kValueMarkName) == nullptr) return false;
  bool has_removed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::CallInst* mark = AsValueMark(instruction);
    if (mark == nullptr || IsInItsOwner(*mark)) continue;
    mark->eraseFromParent();
    has_removed = true;
  }
  return has_removed;
}

std::optional<MarkedValues> ReadValueMark(llvm::Function& function) {
  if (!function.hasFnAttribute(kOwnerAttribute)) return std::nullopt;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (llvm::Instruction& instruction : *block) {
      const llvm::CallInst* mark = AsValueMark(instruction);
      if (mark == nullptr || !IsInItsOwner(*mark)) continue;
      const auto operand = [&](unsigned index) {
        return ValueAtEntry(mark->getArgOperand(index), function.getEntryBlock());
      };
      MarkedValues values = {
          mark->getAttributes().getFnAttr(kSignatureAttribute).getValueAsString().str(),
          llvm::isa<llvm::ConstantPointerNull>(mark->getArgOperand(kResultOperand))
              ? nullptr
              : operand(kResultOperand),
          {}};
      for (unsigned i = kResultOperand + 1; i < mark->arg_size(); ++i)
        values.arguments.push_back(operand(i));
      return values;
    }
  }
  return std::nullopt;
}

void RemoveValueMarks(llvm::Module& module) {
  llvm::Function* declaration = module.getFunction(kValueMarkName);
  if (declaration == nullptr) return;
  while (!declaration->use_empty())
    llvm::cast<llvm::Instruction>(declaration->user_back())->eraseFromParent();
  declaration->eraseFromParent();
}

}  // namespace callspan::plugin
