// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/source_types.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace callspan::plugin {
namespace {

namespace dwarf = llvm::dwarf;
using policy::SourceValue;
using policy::ValueType;

const llvm::DIType* WithoutQualifiers(const llvm::DIType* type) {
  while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    const auto tag = derived->getTag();
    if (tag != dwarf::DW_TAG_typedef && tag != dwarf::DW_TAG_const_type &&
        tag != dwarf::DW_TAG_volatile_type && tag != dwarf::DW_TAG_restrict_type &&
        tag != dwarf::DW_TAG_template_alias) {
      break;
    }
    type = derived->getBaseType();
  }
  return type;
}

SourceValue ValueOfBasic(const llvm::DIBasicType& type) {
  const uint64_t bytes = type.getSizeInBits() / 8;
  switch (type.getEncoding()) {
    case dwarf::DW_ATE_boolean:
      return SourceValue::Number(ValueType::kBool, bytes);
    case dwarf::DW_ATE_float:
      return SourceValue::Number(ValueType::kFloat, bytes);
    case dwarf::DW_ATE_signed:
    case dwarf::DW_ATE_signed_char:
      return SourceValue::Number(ValueType::kSigned, bytes);
    case dwarf::DW_ATE_unsigned:
    case dwarf::DW_ATE_unsigned_char:
    case dwarf::DW_ATE_UTF:
      return SourceValue::Number(ValueType::kUnsigned, bytes);
    default:
      return {};
  }
}

SourceValue ValueOfEnum(const llvm::DICompositeType& type) {
  const bool is_unsigned = ValueOfType(type.getBaseType()).shape.type == ValueType::kUnsigned ||
                           ValueOfType(type.getBaseType()).shape.type == ValueType::kBool;
  SourceValue value = SourceValue::Number(is_unsigned ? ValueType::kUnsigned : ValueType::kSigned,
                                          type.getSizeInBits() / 8);
  if (value.shape.words() == 0) return value;
  for (const llvm::DINode* element : type.getElements()) {
    const auto* enumerator = llvm::dyn_cast<llvm::DIEnumerator>(element);
    if (enumerator == nullptr) continue;
    const llvm::APInt number = enumerator->getValue().zextOrTrunc(type.getSizeInBits());
    value.enumerators.emplace_back(enumerator->getName(),
                                   is_unsigned ? number.getZExtValue() : number.getSExtValue());
  }
  return value;
}

std::string QualifiedName(const llvm::DIScope& scope) {
  const llvm::DIScope* outer = scope.getScope();
  const bool is_outermost = outer == nullptr || llvm::isa<llvm::DIFile, llvm::DICompileUnit>(outer);
  return (is_outermost ? "" : QualifiedName(*outer) + "::") + scope.getName().str();
}

}  // namespace

SourceValue ValueOfType(const llvm::DIType* type) {
  type = WithoutQualifiers(type);
  if (type == nullptr) return SourceValue::None();
  if (const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(type)) return ValueOfBasic(*basic);
  if (const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type)) {
    return type->getTag() == dwarf::DW_TAG_enumeration_type
               ? ValueOfEnum(*composite)
               : SourceValue::Class(QualifiedName(*composite));
  }
  const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type);
  if (derived == nullptr) return {};
  const llvm::DIType* target = WithoutQualifiers(derived->getBaseType());
  if (type->getTag() == dwarf::DW_TAG_pointer_type)
    return SourceValue::Pointer(target != nullptr && target->getName() == "char");
  const bool is_reference = type->getTag() == dwarf::DW_TAG_reference_type ||
                            type->getTag() == dwarf::DW_TAG_rvalue_reference_type;
  return is_reference ? SourceValue::ReferenceTo(ValueOfType(target)) : SourceValue();
}

}  // namespace callspan::plugin
