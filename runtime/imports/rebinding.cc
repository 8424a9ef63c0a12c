// SPDX-License-Identifier: Apache-2.0
#include "runtime/imports/rebinding.h"

#include <errno.h>
#include <string.h>

#include "runtime/imports/binding_block.h"
#include "runtime/imports/got_calls.h"
#include "runtime/imports/image_writer.h"
#include "runtime/imports/machine_code.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

struct Replaced : Replacement {
  uintptr_t definition;  // Zero until a module has one.
};

ArenaVector<Replaced> replacements;
Interceptor* interceptor = nullptr;
RebindingReport* report_rebinding = nullptr;
bool has_deep_binding = false;
Elf64_Xword last_mark = 0;

void FindOriginals(const LinkedModules& modules) {
  for (Replaced& replaced : replacements) {
    const Definition definition =
        replaced.definition == 0 ? modules.Find({replaced.name, nullptr}) : Definition{};
    if (!definition) continue;
    replaced.definition = definition.Address();
    void* original = reinterpret_cast<void*>(replaced.definition);
    for (const Replaced* earlier = replacements.begin(); earlier != &replaced; ++earlier) {
      if (strcmp(earlier->name, replaced.name) == 0) original = earlier->function;
    }
    Publish(*replaced.original, original);
  }
}

const Replaced* LatestReplacement(const char* name) {
  for (size_t i = replacements.size(); i-- > 0;) {
    if (replacements[i].name[0] == name[0] && strcmp(replacements[i].name, name) == 0)
      return &replacements[i];
  }
  return nullptr;
}

class ModuleRebinder {
 public:
  ModuleRebinder(const LinkedModules& modules, const LinkedModule& module)
      : modules_(modules), module_(module), writer_(module.image) {}

  // Returns zero or minus the error number.
  long Rebind() CALLSPAN_LOCKED {
    if (!writer_.Write(&module_.mark(), ++last_mark)) return writer_.error();
    module_.dynamic.ForEachRelocation([this](const Elf64_Rela& relocation) {
      const uint32_t type = ELF64_R_TYPE(relocation.r_info);
      if (type == kPltRelocation || type == kGotRelocation) ++slot_count_;
    });
    module_.dynamic.ForEachRelocation([this](const Elf64_Rela& relocation) {
      AssumeLocked();
      Consider(relocation);
    });
    if (block_ != nullptr) {
      if (const long error = block_->Seal(); error != 0) error_ = error;
      DivertGot();
      DivertPlt();
    }
    return error_ != 0 ? error_ : writer_.error();
  }

 private:
  uintptr_t SlotOf(const Elf64_Rela& relocation) const {
    return module_.image.bias + relocation.r_offset;
  }

  // Until the first call, a slot of the PLT leads back into the PLT.
  bool IsUnbound(const Elf64_Rela& relocation, uintptr_t value) const {
    const Elf64_Sym& symbol = module_.dynamic.SymbolOf(relocation);
    return ELF64_R_TYPE(relocation.r_info) == kPltRelocation && module_.Contains(value) &&
           !IsRuntimeCode(value) &&
           (symbol.st_shndx == SHN_UNDEF || value != Definition{&module_, &symbol}.Address());
  }

  // Zero if that is not certain.
  uintptr_t FutureTarget(const SymbolName& name) const {
    const Definition first = modules_.Find(name);
    if (!first || (LoadShared(has_deep_binding) && modules_.Find(name, first.module))) return 0;
    return first.Address();
  }

  void Consider(const Elf64_Rela& relocation) CALLSPAN_LOCKED {
    const uint32_t type = ELF64_R_TYPE(relocation.r_info);
    if (type != kPltRelocation && type != kGotRelocation && type != kPointerRelocation) return;
    const Elf64_Sym& symbol = module_.dynamic.SymbolOf(relocation);
    if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT || !HasUsualConvention(symbol)) return;
    const SymbolName name = module_.dynamic.NameOf(symbol);
    const auto* slot = reinterpret_cast<const void*>(SlotOf(relocation));
    uintptr_t value = 0;
    memcpy(&value, slot, sizeof(value));
    if (value == 0) return;

    Binding binding = {};
    binding.target = value;
    binding.slot = SlotOf(relocation);
    const Replaced* replaced = LatestReplacement(name.name);
    if (replaced != nullptr && replaced->definition != 0 &&
        replaced->definition == (IsUnbound(relocation, value) ? FutureTarget(name) : value)) {
      binding.target = reinterpret_cast<uintptr_t>(replaced->function);
      if (type == kPltRelocation || replaced->takes_pointers) {
        writer_.Write(slot, binding.target);
        value = binding.target;
      }
    }
    if (type == kPointerRelocation) return;
    if (interceptor != nullptr) Offer(name, type, binding);
    if (binding.entry == 0 && binding.target == value) return;
    if (block_ == nullptr) block_ = BindingBlock::Make(module_, slot_count_, 0);
    if (block_ == nullptr) {
      error_ = -ENOMEM;
      return;
    }
    if (IsUnbound(relocation, binding.target)) {
      binding.binder = binding.target;
      binding.plt_index = module_.dynamic.IndexInPlt(relocation);
    }
    block_->Add(binding);
  }

  void Offer(const SymbolName& name, uint32_t type, Binding& binding) const {
    const Definition definition = modules_.Find(name);
    if (!definition || ELF64_ST_TYPE(definition.symbol->st_info) == STT_OBJECT) return;
    // Where a program that is not position-independent takes a function's address, that is its own
    // PLT entry for all modules. The calls are met there.
    const LinkedModule& program = *modules_.begin();
    if (type == kGotRelocation && program.Contains(binding.target) &&
        !IsRuntimeCode(binding.target)) {
      return;
    }
    interceptor({module_, name, definition}, binding);
  }

  // Calls `visit` with each binding whose relocation is of that type. Both are in one order.
  template <typename Visit>
  void ForEachBinding(uint32_t type, Visit visit) {
    Binding* binding = block_->begin();
    module_.dynamic.ForEachRelocation([&](const Elf64_Rela& relocation) {
      if (binding == block_->end() || binding->slot != SlotOf(relocation)) return;
      if (ELF64_R_TYPE(relocation.r_info) == type) visit(relocation, *binding);
      ++binding;
    });
  }

  // Comes last, since it changes the relocations.
  void DivertPlt() {
    ForEachBinding(kPltRelocation, [this](const Elf64_Rela& relocation, Binding& binding) {
      if (binding.entry == 0) return;
      // The loader binds the function at its first call, as ever, but stores it in the binding.
      if (binding.binder != 0 &&
          !writer_.Write(&relocation.r_offset,
                         reinterpret_cast<uintptr_t>(&binding.target) - module_.image.bias)) {
        return;
      }
      writer_.Write(reinterpret_cast<const void*>(binding.slot), binding.route);
    });
  }

  void DivertGot() CALLSPAN_LOCKED {
    uintptr_t first = UINTPTR_MAX;
    uintptr_t last = 0;
    ForEachBinding(kGotRelocation, [&](const Elf64_Rela&, const Binding& binding) {
      first = Min(first, binding.slot);
      last = Max(last, binding.slot);
    });
    if (last == 0) return;
    const size_t size = last - first + sizeof(uintptr_t);
    const GotBindings bindings = {first, size / sizeof(uintptr_t),
                                  static_cast<const Binding**>(MapPages(size))};
    if (bindings.by_slot == nullptr) {
      error_ = -ENOMEM;
      return;
    }
    ForEachBinding(kGotRelocation, [&](const Elf64_Rela&, const Binding& binding) {
      bindings.by_slot[(binding.slot - first) / sizeof(uintptr_t)] = &binding;
    });
    for (size_t i = 0; i < module_.image.header_count; ++i) {
      const Elf64_Phdr& segment = module_.image.headers[i];
      if (segment.p_type != PT_LOAD || (~segment.p_flags & (PF_R | PF_X)) != 0) continue;
      if (const long error = DivertGotCalls(module_, segment, bindings, writer_); error != 0)
        error_ = error;
    }
    UnmapPages(static_cast<void*>(bindings.by_slot), size);
  }

  const LinkedModules& modules_;
  const LinkedModule& module_;
  ImageWriter writer_;
  size_t slot_count_ = 0;
  BindingBlock* block_ = nullptr;
  long error_ = 0;
};

void RebindNewModules(const LinkedModules& modules) {
  AssumeLocked();
  BindingBlock::KeepOnly([&](uintptr_t mark) {
    for (const LinkedModule& module : modules) {
      if (module.mark() == mark) return true;
    }
    return false;
  });
  FindOriginals(modules);
  for (const LinkedModule& module : modules) {
    if (module.mark() != 0) continue;
    const long error = ModuleRebinder(modules, module).Rebind();
    if (report_rebinding != nullptr) report_rebinding(module, error);
  }
}

}  // namespace

void ReplaceImport(const Replacement& replacement) {
  replacements.Append(state.arena, {replacement, 0});
}

void InterceptImports(Interceptor* given) { Publish(interceptor, given); }

void RebindImports() {
  if (replacements.size() != 0 || LoadShared(interceptor) != nullptr)
    LinkedModules::With(RebindNewModules);
}

void NoteDeepBinding() { Publish(has_deep_binding, true); }

void ReportRebinding(RebindingReport* report) { report_rebinding = report; }

}  // namespace callspan::runtime
