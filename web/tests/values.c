// SPDX-License-Identifier: Apache-2.0
// One request, whose values are markup, and whose label would reorder the text after it.
#include <callspan/callspan.h>
#include <unistd.h>

int look_up(const char* key) { return usleep(20000) + 7; }
int serve(const char* request) {
  callspan_label_session("a\u202eb\033\\b");
  return look_up("<b>key</b>");
}

int main(void) { return serve("</script><img src=x onerror=alert(1)>") != 7; }
