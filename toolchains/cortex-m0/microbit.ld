/* BBC micro:bit: a Cortex-M0. */
MEMORY {
  FLASH (rx) : ORIGIN = 0, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
REGION_ALIAS("VECTORS", FLASH)
board_megahertz = 16;
INCLUDE sections.ld
