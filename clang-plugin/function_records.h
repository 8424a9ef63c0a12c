// SPDX-License-Identifier: Apache-2.0
// Emits the ProbeRecord and FunctionInfo of runtime/abi/probes.h.
#ifndef CALLSPAN_CLANG_PLUGIN_FUNCTION_RECORDS_H_
#define CALLSPAN_CLANG_PLUGIN_FUNCTION_RECORDS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "llvm/ADT/StringMap.h"

namespace llvm {
class Constant;
class DIFile;
class Function;
class GlobalVariable;
class Module;
}  // namespace llvm

namespace callspan::plugin {

// Of a coroutine, and so of the functions that it is split into.
inline constexpr char kCoroutineAttribute[] = "callspan-coroutine";

// The name in the symbol table.
std::string_view SymbolOf(const llvm::Function& function);

// Absolute, unless the build maps its directories to relative ones.
std::string PathOf(const llvm::DIFile& file);

// The file that defines the function; empty if unknown.
std::string SourceFileOf(const llvm::Function& function);

// Whether other translation units may emit the same function, of which the linker keeps one.
bool IsEmittedElsewhereToo(const llvm::Function& function);

// Whether the module will be optimised again, together with others.
bool IsBuiltForLto(const llvm::Module& module);

class RecordEmitter {
 public:
  explicit RecordEmitter(llvm::Module& module) : module_(module) {}

  // `values` is from ForValues, or null.
  llvm::GlobalVariable* ForFunction(const llvm::Function& function, llvm::GlobalVariable* values);
  llvm::GlobalVariable* ForValues(const llvm::Function& function, std::string_view signature);
  llvm::GlobalVariable* ForLine(const llvm::Function& function, std::string_view file,
                                uint32_t line);

 private:
  struct Info {
    std::string_view symbol;
    std::string_view file;
    uint32_t line;
    uint32_t flags;
    llvm::GlobalVariable* values = nullptr;
  };

  llvm::GlobalVariable* EmitInfo(const Info& info);
  llvm::GlobalVariable* EmitRecord(llvm::Constant* info);
  bool IsShared(const llvm::Function& function) const;
  void Share(llvm::GlobalVariable& record, const std::string& name);
  llvm::Constant* Intern(std::string_view text);

  llvm::Module& module_;
  llvm::StringMap<llvm::Constant*> strings_;
};

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_FUNCTION_RECORDS_H_
