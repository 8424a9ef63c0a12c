// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/function_records.h"

#include "gcc-plugin/coroutines.h"
#include "runtime/abi/probes.h"

namespace callspan::gcc {
namespace {

std::string NewLabel() {
  static int count = 0;
  return ".Lcallspan" + std::to_string(count++);
}

// `group` is empty, or the name under which the linker keeps one copy among all objects.
void PushSection(const char* name, const char* flags, const std::string& group) {
  if (group.empty()) {
    fprintf(asm_out_file, "\t.pushsection %s,\"%s\",%%progbits\n", name, flags);
  } else {
    fprintf(asm_out_file, "\t.pushsection %s,\"%sG\",%%progbits,%s,comdat\n", name, flags,
            group.c_str());
  }
}

const std::string& Intern(const std::string& text) {
  static std::map<std::string, std::string> labels;
  std::string& label = labels[text];
  if (!label.empty()) return label;
  label = NewLabel();
  fprintf(asm_out_file, "\t.pushsection .rodata.str1.1,\"aMS\",%%progbits,1\n%s:\t.string ",
          label.c_str());
  output_quoted_string(asm_out_file, text.c_str());
  fputs("\n\t.popsection\n", asm_out_file);
  return label;
}

// The linker resolves the distances, so records cost no work and no dirty page at load time.
std::string EmitProbeRecord(const char* section, const std::string& group,
                            const std::string& info) {
  std::string record = group.empty() ? NewLabel() : group;
  const char* name = record.c_str();
  PushSection(section, "aw", group);
  if (!group.empty()) {
    fprintf(asm_out_file, "\t.weak %s\n\t.hidden %s\n\t.type %s,%%object\n\t.size %s,%zu\n", name,
            name, name, name, sizeof(abi::ProbeRecord));
  }
  fprintf(asm_out_file, "\t.balign %zu\n%s:\t.long %u, %s-.\n\t.quad 0\n\t.popsection\n",
          alignof(abi::ProbeRecord), name, abi::kProbeVersion, info.c_str());
  return record;
}

std::string EmitRecord(const SourceFunction& function, const std::string& group, uint32_t flags) {
  const std::string info = NewLabel();
  const std::string& symbol = Intern(function.symbol);
  const std::string& file = Intern(function.file);
  const std::string values =
      (flags & abi::kFunctionHasValues) != 0 ? ", " + RecordForValues(function) + "-." : "";
  PushSection(".rodata.callspan", "a", group);
  fprintf(asm_out_file, "\t.balign %zu\n%s:\t.long %s-., %s-., %u, %u%s\n\t.popsection\n",
          alignof(abi::FunctionInfo), info.c_str(), symbol.c_str(), file.c_str(), function.line,
          flags, values.c_str());
  return EmitProbeRecord(abi::kRecordSection, group, info);
}

std::string FindOrEmit(const SourceFunction& function, const std::string& suffix, uint32_t flags) {
  static std::map<std::string, std::string> records;
  if (records.empty()) {
    fprintf(asm_out_file, "\t.hidden %s, %s\n", abi::kModuleSymbol, abi::kLivePageSymbol);
  }
  const bool is_shared = !function.shared_name.empty();
  const std::string name = (is_shared ? function.shared_name : function.symbol) + suffix;
  std::string& record = records[name];
  if (record.empty()) {
    record = EmitRecord(function, is_shared ? policy::SharedRecordName(name) : "", flags);
  }
  return record;
}

}  // namespace

std::string RecordForFunction(const SourceFunction& function) {
  return FindOrEmit(
      function, "",
      (function.signature.empty() ? 0 : uint32_t{abi::kFunctionHasValues}) |
          (IsPartOfCoroutine(current_function_decl) ? uint32_t{abi::kFunctionIsCoroutine} : 0));
}

std::string RecordForValues(const SourceFunction& function) {
  static std::map<std::string, std::string> records;
  if (function.signature.empty()) return "";
  const bool is_shared = !function.shared_name.empty();
  const std::string name = policy::SharedValuesName(
      is_shared ? function.shared_name : function.symbol, function.signature);
  std::string& record = records[name];
  if (record.empty())
    record = EmitProbeRecord(".data.callspan", is_shared ? name : "", Intern(function.signature));
  return record;
}

std::string RecordForLine(const SourceFunction& function, const std::string& key,
                          const std::string& file, uint32_t line) {
  SourceFunction statement = function;
  statement.file = file;
  statement.line = line;
  return FindOrEmit(statement, "." + std::to_string(line) + "." + key, abi::kFunctionIsLine);
}

void EmitSpareHooksMark() {
  static bool is_emitted = false;
  if (is_emitted) return;
  is_emitted = true;
  const char* name = abi::kSpareHooksSymbol;
  PushSection(".rodata.callspan", "a", name);
  fprintf(asm_out_file, "\t.globl %s\n\t.hidden %s\n%s:\t.byte 1\n\t.popsection\n", name, name,
          name);
}

}  // namespace callspan::gcc
