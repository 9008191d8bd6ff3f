/* Links one function with all that it needs, to be measured and never run. */
SECTIONS {
  .text : { *(.text*) *(.rodata*) }
  .data : { *(.data*) }
  .bss : { *(.bss* COMMON) }
  /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame .sframe .note*) }
}
