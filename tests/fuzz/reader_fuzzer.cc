// SPDX-License-Identifier: Apache-2.0
#include <cstddef>
#include <cstdint>

#include "tests/fuzz/read_everything.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  callspan::test::ReadEverything({reinterpret_cast<const char*>(data), size}).IgnoreError();
  return 0;
}
