// A Windows program that stands in for the compiler or emulator whose name it is given, by running Linux's through
// Wine. With HANG=FILE in its environment it instead starts a copy of itself, which holds that file open, and both
// wait.
#ifdef _WIN32
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static int hang(const char* program, int is_copy) {
  SetConsoleCtrlHandler(NULL, TRUE);
  Sleep(200);
  if (!is_copy) return (int)_spawnl(_P_WAIT, program, "copy", "copy", NULL);
  FILE* held = fopen(getenv("HANG"), "w");
  Sleep(600 * 1000);
  return fclose(held);
}

int main(int count, char** words) {
  char program[MAX_PATH];
  GetModuleFileNameA(NULL, program, sizeof program);
  if (getenv("HANG") != NULL) return hang(program, strcmp(words[0], "copy") == 0);

  *strrchr(program, '.') = '\0';
  char* command[256] = {"/bin/sh", "-c", "PATH=$LINUX_TOOLS:$PATH; exec \"$0\" \"$@\" 2>&1",
                        strrchr(program, '\\') + 1};
  memcpy(command + 4, words + 1, (size_t)count * sizeof *words);
  typedef int(WINAPI * Spawn)(char**, int wait);
  return ((Spawn)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp"))(command, 1);
}
#endif
