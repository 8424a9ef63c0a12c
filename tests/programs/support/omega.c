// SPDX-License-Identifier: Apache-2.0
// A plugin with the same layout as alpha.c but different names and results.
#include "hazard.h"

TRACED int omega_leaf(int x) { EFFECT(); return x + 2; }
TRACED int omega_entry(int x) { x = omega_leaf(x); EFFECT(); return x; }
