// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/value_words.h"

#include "runtime/abi/values.h"

namespace callspan::plugin {
namespace {

// Optimisation may have taken the unused half out of a result.
bool IsPairOfWords(const llvm::Type& type) {
  return type.isStructTy() ? type.getStructNumElements() == 2
                           : type.isArrayTy() && type.getArrayNumElements() == 2;
}

}  // namespace

llvm::Value* ValueWord::Build(llvm::IRBuilder<>& builder) const {
  llvm::Value* word = source;
  if (word != nullptr && shape.words() == 2 && IsPairOfWords(*word->getType()))
    word = builder.CreateExtractValue(word, index);
  if (word == nullptr || llvm::isa<llvm::UndefValue>(word))
    return builder.getInt64(abi::kUnknownWord);
  if (word->getType()->isFloatTy() || word->getType()->isDoubleTy()) {
    // A function without a prototype gets a float as a double.
    const bool is_single = shape.bytes() == sizeof(float);
    word = builder.CreateFPCast(word, is_single ? builder.getFloatTy() : builder.getDoubleTy());
    word = builder.CreateBitCast(word, builder.getIntNTy(8 * shape.bytes()));
  }
  if (word->getType()->isPointerTy()) return builder.CreatePtrToInt(word, builder.getInt64Ty());
  if (!word->getType()->isIntegerTy()) return builder.getInt64(abi::kUnknownWord);
  return builder.CreateIntCast(word, builder.getInt64Ty(),
                               shape.type == policy::ValueType::kSigned);
}

ValueProbe ArgumentsProbe(const MarkedValues& values, llvm::Value* record) {
  const std::vector<policy::ValueShape> shapes = policy::ShapesIn(values.signature);
  ValueProbe probe = {shapes.size() > 1 ? record : nullptr};
  for (const policy::ValueShape shape : llvm::drop_begin(shapes)) {
    for (unsigned index = 0; index < shape.words(); ++index)
      probe.words.push_back({values.arguments[probe.words.size()], shape, index});
  }
  return probe;
}

ValueProbe ResultProbe(const MarkedValues& values, llvm::Value* record, llvm::Instruction& exit) {
  const policy::ValueShape shape = policy::ShapesIn(values.signature)[0];
  const auto* leave = llvm::dyn_cast<llvm::ReturnInst>(&exit);
  if (leave == nullptr || shape.words() == 0) return {};
  llvm::Value* result =
      values.result_address != nullptr ? values.result_address : leave->getReturnValue();
  if (result == nullptr || (shape.words() == 2 && !IsPairOfWords(*result->getType()))) return {};
  ValueProbe probe = {record};
  for (unsigned index = 0; index < shape.words(); ++index)
    probe.words.push_back({result, shape, index});
  return probe;
}

}  // namespace callspan::plugin
