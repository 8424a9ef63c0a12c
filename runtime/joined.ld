/* SPDX-License-Identifier: Apache-2.0 */
/* Keeps all the code of a joined object together, so that the sampler can tell it by its address. */
SECTIONS {
  .text 0 : {
    PROVIDE_HIDDEN(callspan_code_start = .);
    *(.text .text.*)
    PROVIDE_HIDDEN(callspan_code_end = .);
  }
}
