// From the BIOS to serve_program() in kernel.c: in 64-bit mode, with AVX-512 on, and with `syscall` led to system_call().
#define PAGE_MAP 0x1000  // three tables follow each other, and map the first GiB to itself in pages of 2 MiB
#define KERNEL_STACK 0x7C00
#define PRESENT_WRITABLE 3
#define LARGE_PAGE 0x80

.section .boot, "ax"
.code16
.global boot
boot:
  xor %ax, %ax
  mov %ax, %ds
  mov %ax, %es
  // The BIOS has loaded the first sector. Have it read the other 31 of the kernel, from the drive that it names in %dl.
  mov $0x0200 + 31, %ax
  mov $2, %cx
  xor %dh, %dh
  mov $0x7E00, %bx
  int $0x13
  cli
  cld

  mov $PAGE_MAP, %di
  mov $3 * 1024, %cx
  xor %eax, %eax
  rep stosl
  movw $PAGE_MAP + 0x1000 + PRESENT_WRITABLE, PAGE_MAP
  movw $PAGE_MAP + 0x2000 + PRESENT_WRITABLE, PAGE_MAP + 0x1000
  mov $511 * 8, %bx
next_page:
  movzwl %bx, %eax
  shl $21 - 3, %eax
  or $LARGE_PAGE + PRESENT_WRITABLE, %al
  mov %eax, PAGE_MAP + 0x2000(%bx)
  sub $8, %bx
  jns next_page

  mov $PAGE_MAP, %eax
  mov %eax, %cr3
  mov $1 << 5 | 1 << 9 | 1 << 10 | 1 << 18, %eax  // PAE, OSFXSR, OSXMMEXCPT, OSXSAVE
  mov %eax, %cr4
  xor %edx, %edx
  mov $0xC0000080, %ecx  // EFER
  mov $1 << 0 | 1 << 8, %eax  // syscall, long mode
  wrmsr
  lgdt segments
  mov $1 << 0 | 1 << 1 | 1 << 5 | 1 << 31, %eax  // protection, the FPU, its errors, paging
  mov %eax, %cr0
  ljmp $8, $in_long_mode

.code64
in_long_mode:
  xor %ecx, %ecx
  mov $0b11100111, %eax  // XCR0: the state of AVX-512, AVX, SSE and x87
  xsetbv
  mov $0xC0000082, %ecx  // LSTAR: where `syscall` goes
  mov $on_syscall, %eax
  wrmsr
  dec %ecx  // STAR: with which code segment
  mov $8, %edx
  wrmsr
  lidt no_handlers
  mov $KERNEL_STACK, %esp
  call serve_program

// Linux keeps every register but %rax, %rcx and %r11, and the 128 bytes below the stack pointer.
on_syscall:
  mov %rsp, KERNEL_STACK - 8
  mov $KERNEL_STACK - 8, %esp
  .irp register, rcx, rdi, rsi, rdx, r8, r9, r10
  push %\register
  .endr
  mov %rax, %rcx
  call system_call
  .irp register, r10, r9, r8, rdx, rsi, rdi, rcx
  pop %\register
  .endr
  pop %rsp
  jmp *%rcx

// So any fault ends Bochs.
no_handlers: .fill 10
// The table's first entry is never read, so it holds the table's own size and address. The second is 64-bit code.
segments: .word 15
  .long segments
  .word 0
  .quad 1 << 41 | 1 << 43 | 1 << 44 | 1 << 47 | 1 << 53

.org 510
  .byte 0x55, 0xAA

.section .note.GNU-stack, "", @progbits
