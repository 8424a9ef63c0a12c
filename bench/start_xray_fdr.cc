// SPDX-License-Identifier: Apache-2.0
// XRay's flight recorder does nothing until the program starts it. Linking this in does.
#include <xray/xray_interface.h>
#include <xray/xray_log_interface.h>

#include <cstdlib>

namespace {

// XRay registers its modes in constructors, so this wraps main.
int Record(int (*run)(int, char**), int argc, char** argv) {
  if (__xray_log_select_mode("xray-fdr") != XRAY_REGISTRATION_OK ||
      __xray_log_init_mode("xray-fdr",
                           "func_duration_threshold_us=0:buffer_size=65536:"
                           "buffer_max=16:grace_period_ms=0") != XRAY_LOG_INITIALIZED ||
      __xray_patch() != SUCCESS) {
    std::abort();
  }
  const int status = run(argc, argv);
  __xray_log_finalize();
  __xray_log_flushLog();
  return status;
}

}  // namespace

extern "C" int __real_main(int argc, char** argv);
extern "C" int __wrap_main(int argc, char** argv) { return Record(__real_main, argc, argv); }
