/* Arm MPS2 with a Cortex-M7. The code goes to the board's largest memory, so that big models fit. */
MEMORY {
  VECTORS (rx) : ORIGIN = 0, LENGTH = 1K
  FLASH (rx) : ORIGIN = 0x60000000, LENGTH = 16M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}
board_megahertz = 25;
INCLUDE sections.ld
