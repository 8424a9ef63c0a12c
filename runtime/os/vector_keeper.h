// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_RUNTIME_OS_VECTOR_KEEPER_H_
#define CALLSPAN_RUNTIME_OS_VECTOR_KEEPER_H_

namespace callspan::runtime {

// For a scope in which a hook may reach libc: the vector registers hold the program's arguments,
// and whether libc uses them is up to its compiler. They are kept in one static buffer, which a
// small stack could not spare, so the caller provides the locking. Scopes may nest.
class VectorKeeper {
 public:
  // `depth` counts the open scopes.
  explicit VectorKeeper(unsigned& depth);
  ~VectorKeeper();
  VectorKeeper(const VectorKeeper&) = delete;
  VectorKeeper& operator=(const VectorKeeper&) = delete;

 private:
  unsigned& depth_;
};

// Asks the processor which it has. Call it before any hook runs.
void DetectVectorRegisters();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_VECTOR_KEEPER_H_
