// SPDX-License-Identifier: Apache-2.0
// For assembly files. A program keeps its marking for branch protection only if every object that
// is linked into it has this note.
#ifndef CALLSPAN_RUNTIME_OS_BRANCH_PROTECTION_AARCH64_H_
#define CALLSPAN_RUNTIME_OS_BRANCH_PROTECTION_AARCH64_H_

#define BTI_C hint 34

// clang-format off
  .pushsection .note.gnu.property, "a"
  .p2align 3
  .long 4, 16, 5  // The sizes of the name and the data; NT_GNU_PROPERTY_TYPE_0.
  .asciz "GNU"
  .long 0xc0000000, 4, 3, 0  // GNU_PROPERTY_AARCH64_FEATURE_1_AND, its size, BTI and PAC.
  .popsection
// clang-format on

#endif  // CALLSPAN_RUNTIME_OS_BRANCH_PROTECTION_AARCH64_H_
