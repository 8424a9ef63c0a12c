// SPDX-License-Identifier: Apache-2.0
#include "runtime/modules/module_records.h"

#include <limits.h>
#include <string.h>

#include "runtime/modules/exports.h"
#include "runtime/os/text.h"

namespace callspan::runtime {

void WarnOfModule(RecordLog& records, const char* code, const Module& module, const char* problem) {
  static TextBuffer<PATH_MAX> message;
  records.Warn(code, message.Truncate(0).Add(module.path).Add(problem).c_str());
}

uint32_t ModuleRecords::FileIdOf(Module& module) {
  if (module.file_id - 1 < written_.size() && written_[module.file_id - 1] == &module)
    return module.file_id;
  format::ModuleRecord record{};
  record.id = static_cast<uint32_t>(written_.size()) + 1;
  record.build_id_size = module.build_id_size;
  memcpy(record.build_id, module.build_id, sizeof(record.build_id));
  if (!written_.Append(state.arena, &module)) return 0;
  module.was_sampled = false;
  if (records_.Append(record, {module.path}) != nullptr) return module.file_id = record.id;
  written_.Truncate(record.id - 1);
  return 0;
}

uint32_t ModuleRecords::FileIdOfSampled(const Mapping& mapping) {
  Module& module = *mapping.module;
  const uint32_t id = FileIdOf(module);
  if (id != 0 && !module.was_sampled && !mapping.is_permanent) StoreExports(mapping, id, records_);
  module.was_sampled = id != 0;
  return id;
}

}  // namespace callspan::runtime
