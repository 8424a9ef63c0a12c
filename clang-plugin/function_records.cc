// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/function_records.h"

#include "clang-plugin/llvm_compat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"
#include "plugin-policy/shared_records.h"
#include "runtime/abi/probes.h"

namespace callspan::plugin {
namespace {

using llvm::ConstantExpr;
using llvm::ConstantInt;
using llvm::GlobalValue;
using llvm::GlobalVariable;

GlobalVariable* AddPrivateGlobal(llvm::Module& module, llvm::Type* type, const char* name) {
  auto* global = new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                    nullptr, name);
  ExemptFromSanitizers(*global);
  return global;
}

// The linker resolves a distance, so records cost no work and no dirty page at load time.
llvm::Constant* DistanceFromField(GlobalVariable* holder, unsigned field, llvm::Constant* target) {
  llvm::Type* int32 = llvm::Type::getInt32Ty(holder->getContext());
  llvm::Type* int64 = llvm::Type::getInt64Ty(holder->getContext());
  llvm::Constant* indices[] = {ConstantInt::get(int32, 0), ConstantInt::get(int32, field)};
  llvm::Constant* from =
      ConstantExpr::getInBoundsGetElementPtr(holder->getValueType(), holder, indices);
  return ConstantExpr::getTrunc(ConstantExpr::getSub(ConstantExpr::getPtrToInt(target, int64),
                                                     ConstantExpr::getPtrToInt(from, int64)),
                                int32);
}

}  // namespace

std::string_view SymbolOf(const llvm::Function& function) {
  return GlobalValue::dropLLVMManglingEscape(function.getName());
}

std::string PathOf(const llvm::DIFile& file) {
  llvm::SmallString<256> path;
  if (!llvm::sys::path::is_absolute(file.getFilename())) path = file.getDirectory();
  llvm::sys::path::append(path, file.getFilename());
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return std::string(path);
}

std::string SourceFileOf(const llvm::Function& function) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  if (subprogram != nullptr && subprogram->getFile() != nullptr) {
    return PathOf(*subprogram->getFile());
  }
  return IsEmittedElsewhereToo(function) ? "" : function.getParent()->getSourceFileName();
}

bool IsEmittedElsewhereToo(const llvm::Function& function) {
  return function.hasLinkOnceODRLinkage() || function.hasWeakODRLinkage();
}

bool IsBuiltForLto(const llvm::Module& module) {
  // Clang sets this flag, to either value, for full and thin LTO alone.
  return module.getModuleFlag("EnableSplitLTOUnit") != nullptr;
}

// ThinLTO cannot import a function that uses a private global in a named section.
bool RecordEmitter::IsShared(const llvm::Function& function) const {
  return IsEmittedElsewhereToo(function) ||
         (function.hasExternalLinkage() && IsBuiltForLto(module_));
}

void RecordEmitter::Share(GlobalVariable& record, const std::string& name) {
  record.setName(name);
  record.setLinkage(GlobalValue::LinkOnceODRLinkage);
  record.setVisibility(GlobalValue::HiddenVisibility);
  // Not the function's comdat: the copy that wins may have no probes, while a copy that LTO
  // inlined still needs its record.
  record.setComdat(module_.getOrInsertComdat(record.getName()));
}

GlobalVariable* RecordEmitter::ForFunction(const llvm::Function& function, GlobalVariable* values) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  const std::string file = SourceFileOf(function);
  GlobalVariable* info = EmitInfo(
      {.symbol = SymbolOf(function),
       .file = file,
       .line = subprogram != nullptr ? subprogram->getLine() : 0,
       .flags =
           (values != nullptr ? uint32_t{abi::kFunctionHasValues} : 0) |
           (function.hasFnAttribute(kCoroutineAttribute) ? uint32_t{abi::kFunctionIsCoroutine} : 0),
       .values = values});
  GlobalVariable* record = EmitRecord(info);
  if (IsShared(function)) {
    Share(*record, policy::SharedRecordName(SymbolOf(function)));
    info->setComdat(record->getComdat());
  }
  return record;
}

GlobalVariable* RecordEmitter::ForValues(const llvm::Function& function,
                                         std::string_view signature) {
  GlobalVariable* record = EmitRecord(Intern(signature));
  record->setSection("");
  if (IsShared(function)) Share(*record, policy::SharedValuesName(SymbolOf(function), signature));
  return record;
}

GlobalVariable* RecordEmitter::ForLine(const llvm::Function& function, std::string_view file,
                                       uint32_t line) {
  return EmitRecord(EmitInfo(
      {.symbol = SymbolOf(function), .file = file, .line = line, .flags = abi::kFunctionIsLine}));
}

GlobalVariable* RecordEmitter::EmitInfo(const Info& info) {
  llvm::Type* int32 = llvm::Type::getInt32Ty(module_.getContext());
  const std::vector<llvm::Type*> types(info.values != nullptr ? 5 : 4, int32);
  auto* type = llvm::StructType::get(module_.getContext(), types);
  GlobalVariable* global = AddPrivateGlobal(module_, type, "callspan.info");
  global->setAlignment(llvm::Align(alignof(abi::FunctionInfo)));
  std::vector<llvm::Constant*> fields = {DistanceFromField(global, 0, Intern(info.symbol)),
                                         DistanceFromField(global, 1, Intern(info.file)),
                                         ConstantInt::get(int32, info.line),
                                         ConstantInt::get(int32, info.flags)};
  if (info.values != nullptr) fields.push_back(DistanceFromField(global, 4, info.values));
  global->setInitializer(llvm::ConstantStruct::get(type, fields));
  return global;
}

GlobalVariable* RecordEmitter::EmitRecord(llvm::Constant* info) {
  llvm::Type* int32 = llvm::Type::getInt32Ty(module_.getContext());
  llvm::Type* int64 = llvm::Type::getInt64Ty(module_.getContext());
  auto* type = llvm::StructType::get(int32, int32, int64);
  GlobalVariable* record = AddPrivateGlobal(module_, type, "callspan.record");
  record->setConstant(false);
  record->setExternallyInitialized(true);
  record->setSection(abi::kRecordSection);
  record->setAlignment(llvm::Align(alignof(abi::ProbeRecord)));
  record->setInitializer(
      llvm::ConstantStruct::get(type, ConstantInt::get(int32, abi::kProbeVersion),
                                DistanceFromField(record, 1, info), ConstantInt::get(int64, 0)));
  return record;
}

llvm::Constant* RecordEmitter::Intern(std::string_view text) {
  llvm::Constant*& interned = strings_[text];
  if (interned != nullptr) return interned;
  llvm::Constant* bytes = llvm::ConstantDataArray::getString(module_.getContext(), text);
  GlobalVariable* global = AddPrivateGlobal(module_, bytes->getType(), "callspan.text");
  global->setInitializer(bytes);
  global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);  // The linker merges equal strings.
  global->setAlignment(llvm::Align(1));
  interned = global;
  return interned;
}

}  // namespace callspan::plugin
