// Input and output through Arm semihosting, and instruction counts from SysTick.
#include "board.h"

#include <string.h>

enum Operation { sys_open = 1, sys_close = 2, sys_write0 = 4, sys_write = 5, sys_read = 6, sys_exit_extended = 0x20 };
enum { mode_read_binary = 1, mode_write_binary = 5, application_exit = 0x20026 };

static int semihost(enum Operation operation, const void* arguments) {
  register int r0 __asm__("r0") = (int)operation;
  register const void* r1 __asm__("r1") = arguments;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

static int semihost3(enum Operation operation, uintptr_t first, uintptr_t second, uintptr_t third) {
  const uintptr_t arguments[] = {first, second, third};
  return semihost(operation, arguments);
}

void board_print(const char* text) { semihost(sys_write0, text); }

void board_print_number(uint64_t number) {
  char text[21];
  char* first = &text[20];
  *first = '\0';
  do {
    *--first = (char)('0' + number % 10);
    number /= 10;
  } while (number != 0);
  board_print(first);
}

void board_exit(int status) {
  for (;;) semihost3(sys_exit_extended, application_exit, (uintptr_t)status, 0);
}

int board_open(const char* path) { return semihost3(sys_open, (uintptr_t)path, mode_read_binary, strlen(path)); }
int board_create(const char* path) { return semihost3(sys_open, (uintptr_t)path, mode_write_binary, strlen(path)); }
void board_close(int file) { semihost(sys_close, &file); }

size_t board_read(int file, void* data, size_t bytes) {
  return bytes - (size_t)semihost3(sys_read, (uintptr_t)file, (uintptr_t)data, bytes);
}

size_t board_write(int file, const void* data, size_t bytes) {
  return bytes - (size_t)semihost3(sys_write, (uintptr_t)file, (uintptr_t)data, bytes);
}

struct SysTick {
  uint32_t control;
  uint32_t reload;
  uint32_t current;
};
#define SYSTICK ((volatile struct SysTick*)0xE000E010)

enum { systick_enable = 1, systick_interrupt = 2, systick_core_clock = 4, systick_bits = 24 };
// qemu's `-icount shift=8` gives each instruction 256 ns of emulated time.
enum { nanoseconds_per_instruction = 256, handler_instructions = 5 };

/// The linker script gives the clock's rate as this symbol's address.
extern const char board_megahertz[];

volatile uint32_t board_counter_wraps;

// In assembly, so that its length is known and can be left out of the count.
__attribute__((naked)) void board_systick(void) {
  __asm__(
      ".syntax unified\n"
      "ldr r0, =board_counter_wraps\n"
      "ldr r1, [r0]\n"
      "adds r1, #1\n"
      "str r1, [r0]\n"
      "bx lr\n"
      ".ltorg");
}

void board_start_counting(void) {
  board_counter_wraps = 0;
  SYSTICK->control = systick_core_clock;
  SYSTICK->reload = (1U << systick_bits) - 1;
  SYSTICK->current = 0;
  SYSTICK->control = systick_core_clock | systick_interrupt | systick_enable;
}

uint64_t board_stop_counting(void) {
  SYSTICK->control = systick_core_clock;
  const uint32_t since_wrap = (0 - SYSTICK->current) & ((1U << systick_bits) - 1);
  const uint64_t wraps = board_counter_wraps;
  const uint64_t ticks = (wraps << systick_bits) + since_wrap;
  // An instruction lasts at least four ticks, so rounding gives the exact count.
  const uint32_t ticks_per_1000 = (uintptr_t)board_megahertz * nanoseconds_per_instruction;
  return (ticks * 1000 + ticks_per_1000 / 2) / ticks_per_1000 - wraps * handler_instructions;
}
