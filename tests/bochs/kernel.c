// Just enough of Linux for one static program: memory, printing, one file to read and one to write.
// After the kernel, the disk holds a tar archive of the program, its arguments and its input, in that order.
#include <elf.h>
#include <errno.h>
#include <stddef.h>
#include <sys/syscall.h>

enum { mib = 1 << 20, stack_top = 64 * mib, files_start = stack_top, memory_end = 1024 * mib };
enum { sector_bytes = 512, kernel_sectors = 32, tar_size_offset = 124 };
enum { disk_port = 0x1F0, console_port = 0x378, output_port = 0x278, bochs_log_port = 0xE9, bochs_quit_port = 0x8900 };
enum { file_descriptor = 3 };

struct File {
  char* data;
  size_t size;
};

static char* free_memory = (char*)files_start;
static struct File input;

static void out(uint16_t port, uint8_t byte) { __asm__ volatile("outb %0, %1" : : "a"(byte), "d"(port)); }

static void out_text(uint16_t port, const char* text) {
  while (*text != '\0') out(port, (uint8_t)*text++);
}

static void copy(void* to, const void* from, size_t bytes) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
}

/// Appends the disk's next sector to the memory in use, with ATA's READ SECTORS.
static void read_sector(void) {
  static uint32_t sector = kernel_sectors;
  const uint32_t registers[] = {1, sector, sector >> 8, sector >> 16, 0xE0, 0x20};
  for (int i = 0; i < 6; ++i) out((uint16_t)(disk_port + 2 + i), (uint8_t)registers[i]);
  ++sector;
  enum { busy = 0x80, has_data = 0x08 };
  for (uint8_t status = busy; (status & (busy | has_data)) != has_data;) {
    __asm__ volatile("inb %1, %0" : "=a"(status) : "d"((uint16_t)(disk_port + 7)));
  }
  size_t words = sector_bytes / 2;
  __asm__ volatile("rep insw" : "+D"(free_memory), "+c"(words) : "d"(disk_port) : "memory");
}

static struct File read_file(void) {
  const char* digit = free_memory + tar_size_offset;
  read_sector();
  struct File file = {free_memory, 0};
  for (; *digit >= '0'; ++digit) file.size = 8 * file.size + (size_t)(*digit - '0');
  while (free_memory < file.data + file.size) read_sector();
  return file;
}

/// Bochs copies what a parallel port prints into a file.
static long print(uint16_t port, const char* data, long bytes) {
  enum { selected = 0x0C, strobe = 1 };
  for (long i = 0; i < bytes; ++i) {
    out(port, (uint8_t)data[i]);
    out(port + 2, selected | strobe);
    out(port + 2, selected);
  }
  return bytes;
}

static long read_input(char* to, size_t bytes) {
  if (bytes > input.size) bytes = input.size;
  copy(to, input.data, bytes);
  input = (struct File){input.data + bytes, input.size - bytes};
  return (long)bytes;
}

long system_call(long first, long second, long third, long number) {
  switch (number) {
    case SYS_brk:
      // The heap never shrinks, so new memory is still zero.
      if (first > (long)free_memory && first < memory_end) free_memory = (char*)first;
      return (long)free_memory;
    case SYS_arch_prctl:  // the C library only sets the base of its thread's data
      __asm__ volatile("wrmsr" : : "c"(0xC0000100), "a"(second), "d"(0));
      return 0;
    case SYS_openat: return file_descriptor;
    case SYS_read: return read_input((char*)second, (size_t)third);
    case SYS_write: return print(first == file_descriptor ? output_port : console_port, (const char*)second, third);
    case SYS_close:
    case SYS_futex:  // with one thread, there is nobody to wake
    case SYS_mprotect: return 0;
    case SYS_tgkill:  // abort()
    case SYS_exit_group:
      if (number == SYS_exit_group && first == 0) out_text(bochs_log_port, "the program succeeded\n");
      out_text(bochs_quit_port, "Shutdown");
      return 0;
    default: return -ENOSYS;
  }
}

void serve_program(void) {
  const struct File program = read_file();
  const struct File arguments = read_file();
  input = read_file();

  const Elf64_Ehdr* header = (const Elf64_Ehdr*)program.data;
  const Elf64_Phdr* segments = (const Elf64_Phdr*)(program.data + header->e_phoff);
  for (const Elf64_Phdr* segment = segments; segment != segments + header->e_phnum; ++segment) {
    if (segment->p_type == PT_LOAD) copy((void*)segment->p_vaddr, program.data + segment->p_offset, segment->p_filesz);
  }

  // A process starts with: the number of arguments, their addresses, a null, the environment, a null, and these pairs.
  const uintptr_t pairs[] = {AT_PAGESZ,           4096,     AT_RANDOM,       (uintptr_t)header, AT_PHDR,
                             (uintptr_t)segments, AT_PHNUM, header->e_phnum, AT_NULL,           0};
  uintptr_t* stack = (uintptr_t*)(stack_top - 4096);
  for (size_t i = 0; i < arguments.size; ++i) {
    if (i == 0 || arguments.data[i - 1] == '\0') stack[++stack[0]] = (uintptr_t)&arguments.data[i];
  }
  copy(&stack[stack[0] + 3], pairs, sizeof pairs);
  __asm__ volatile("mov %0, %%rsp\njmp *%1" : : "r"(stack), "r"(header->e_entry), "d"(0) : "memory");
}
