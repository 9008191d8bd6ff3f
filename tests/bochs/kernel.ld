/* The first 32 sectors of the disk, as they lie in memory. */
OUTPUT_FORMAT(binary)
SECTIONS {
  . = 0x7C00;
  .kernel : { *(.boot) *(.text* .rodata* .data* .bss*) . = 32 * 512; }
  /DISCARD/ : { *(*) }
}
