// From reset to main() on any Cortex-M. It provides no heap, so a program that allocates fails to link.
#include "board.h"

typedef void (*Routine)(void);

extern uint32_t board_data_start[], board_data_end[], board_data_image[], board_stack_top[];
extern const Routine board_constructors_start[], board_constructors_end[];

int main(void);
void board_systick(void);

// Not inlined, so that none of its code can use the FPU before that is on.
__attribute__((noinline)) static void run_program(void) {
  volatile uint32_t* word = board_data_start;
  for (const uint32_t* image = board_data_image; word != board_data_end;) *word++ = *image++;
  while (word != board_bss_end) *word++ = 0;
  for (const Routine* constructor = board_constructors_start; constructor != board_constructors_end; ++constructor) {
    (*constructor)();
  }
  board_exit(main());
}

void board_reset(void) {
#ifdef __ARM_FP
  *(volatile uint32_t*)0xE000ED88 |= 0xFU << 20;  // CPACR: full access to the FPU
  __asm__ volatile("dsb\nisb" : : : "memory");
#endif
  run_program();
}

static void fault(void) {
  board_print("the CPU raised a fault\n");
  board_exit(70);
}

__attribute__((used, section(".vectors"))) static const struct {
  uint32_t* stack;
  Routine handlers[15];
} vectors = {board_stack_top,
             {board_reset, fault, fault, fault, fault, fault, fault, fault, fault, fault, fault, fault, fault, fault,
              board_systick}};
