// SPDX-License-Identifier: Apache-2.0
// For executables alone: begins to record before any library's constructor, which may call into
// the program.
#include "runtime/stub/module.h"

namespace {

[[gnu::used, gnu::section(".preinit_array")]] auto* attach_entry = callspan::stub::AttachModule;

}  // namespace
