// SPDX-License-Identifier: Apache-2.0
// A library, linked at build time, that makes calls from its own constructor and destructor.
#include <stdio.h>
#include <unistd.h>

#include "hazard.h"

static volatile int steps;

TRACED int library_step(void) { return ++steps; }
TRACED __attribute__((constructor)) void library_init(void) { CHECK(library_step() == 1); }
TRACED __attribute__((destructor)) void library_fini(void) { CHECK(library_step() == 3); }
