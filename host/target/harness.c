// The program that runs code under test. It reads rows.bin a block at a time, once for each call, and writes the
// results to results.bin. On a board, the first call's total and greatest instructions and its stack follow them.
// For a stream, rows.bin holds recordings: each is its number of samples, as a uint32_t, and then they.
#include "harness.h"

#include <stdint.h>

// Odd and large, so that a batch function meets both its whole blocks and its remainder.
enum { most_rows = 1021 };
enum { exit_input_output = 2, exit_no_memory = 3 };

#ifdef ON_BOARD
#include "board.h"
#define ALLOCATE __builtin_alloca
#else
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#define ALLOCATE malloc
#ifndef O_BINARY
#define O_BINARY 0  // only Windows has another mode
#endif
static int board_open(const char* path) { return open(path, O_RDONLY | O_BINARY); }
static int board_create(const char* path) { return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_BINARY, 0600); }
static void board_close(int file) { close(file); }
static size_t board_read(int file, void* data, size_t bytes) { return (size_t)read(file, data, bytes); }
static size_t board_write(int file, const void* data, size_t bytes) { return (size_t)write(file, data, bytes); }
static size_t board_free_bytes(void) { return (size_t)1 << 28; }
static void board_exit(int status) { exit(status); }
#endif

static void put(int file, const void* data, size_t bytes) {
  if (board_write(file, data, bytes) != bytes) board_exit(exit_input_output);
}

#ifdef ON_BOARD
static struct {
  uint64_t total_instructions;
  uint32_t most_instructions;
  uint32_t stack_bytes;
  uint64_t state_bytes;
} cost;

/// The instructions that harness_count() adds to those of a function.
static uint32_t overhead;
/// What the function last counted has returned.
static int returned;

static void one_instruction(void) {}

// The pointer is volatile so that the compiler keeps one copy of this, the same for every function.
__attribute__((noinline, noclone)) static uint32_t harness_count(HarnessFunction volatile function, const void* row,
                                                                 void* results) {
  board_start_counting();
  returned = function(row, results);
  return (uint32_t)board_stop_counting();
}

static void record_instructions(uint32_t instructions) {
  cost.total_instructions += instructions;
  if (instructions > cost.most_instructions) cost.most_instructions = instructions;
}

static void count_instructions(const char* rows, size_t n_rows, void* results) {
  for (size_t i = 0; i < n_rows; ++i) {
    record_instructions(harness_count(harness_plan.measured, rows + i * harness_plan.row_bytes, results) - overhead);
  }
}

__attribute__((noinline)) static void gauge_stack(const char* rows, size_t n_rows, void* results) {
  const uint32_t most = 512 * 1024UL, available = board_free_bytes();
  const size_t painted = (size_t)(available < most ? available : most);
  board_paint_stack(painted);
  for (size_t i = 0; i < n_rows; ++i) harness_plan.measured(rows + i * harness_plan.row_bytes, results);
  const size_t used = board_stack_used(painted);
  if (used == painted) board_exit(exit_no_memory);
  if (used > cost.stack_bytes) cost.stack_bytes = used;
}
#endif

__attribute__((noinline)) static void run_call(const struct HarnessCall* call, int output) {
  // Half of the memory is left for the stack of the code under test.
  size_t block = board_free_bytes() / 2 / (harness_plan.row_bytes + call->result_bytes);
  if (block == 0) board_exit(exit_no_memory);
  if (block > most_rows) block = most_rows;
  char* rows = ALLOCATE(block * harness_plan.row_bytes);
  void* results = ALLOCATE(block * call->result_bytes);

  const int input = board_open("rows.bin");
  for (;;) {
    const size_t n_rows = board_read(input, rows, block * harness_plan.row_bytes) / harness_plan.row_bytes;
    if (n_rows == 0) break;
    if (n_rows > block) board_exit(exit_input_output);
#ifdef ON_BOARD
    if (call == harness_plan.calls) {
      gauge_stack(rows, n_rows, results);
      count_instructions(rows, n_rows, results);
    }
#endif
    // A result that the call leaves unwritten must not pass for the one that an earlier call left here.
    __builtin_memset(results, 0xA5, n_rows * call->result_bytes);
    call->run(rows, n_rows, results);
    put(output, results, n_rows * call->result_bytes);
  }
  board_close(input);
}

/// Returns whether a window is due. If the push is measured, so is the prediction that it calls for.
static int push(void* sample, int is_measured, void* results) {
  const struct HarnessStream* stream = harness_plan.stream;
#ifdef ON_BOARD
  static uint32_t instructions;
  if (is_measured) {
    instructions += harness_count(stream->measured_push, stream->state, sample) - overhead;
    if (!returned) return 0;
    record_instructions(instructions + harness_count(harness_plan.measured, stream->state, results) - overhead);
    instructions = 0;
    return 1;
  }
#else
  (void)is_measured;
  (void)results;
#endif
  return stream->push(sample);
}

__attribute__((noinline)) static void run_stream(const struct HarnessCall* call, int output) {
  const struct HarnessStream* stream = harness_plan.stream;
  const size_t block = 1 + 64 / harness_plan.row_bytes;
  // Beside its results, a window predictor's stack holds a block of samples, its features and its sums.
  if (board_free_bytes() < 896 + block * harness_plan.row_bytes + 4 * call->result_bytes) board_exit(exit_no_memory);
  char* samples = ALLOCATE(block * harness_plan.row_bytes);
  void* results = ALLOCATE(call->result_bytes);

  const int input = board_open("rows.bin");
  for (uint32_t count; board_read(input, &count, sizeof count) == sizeof count;) {
    stream->reset();
    for (uint32_t i = 0, at = block; i < count; ++i, ++at) {
      if (at == block) {
        const size_t bytes = (count - i < block ? count - i : block) * harness_plan.row_bytes;
        if (board_read(input, samples, bytes) != bytes) board_exit(exit_input_output);
        at = 0;
      }
      const int is_measured = call == harness_plan.calls && i >= stream->first_measured;
      if (!push(samples + at * harness_plan.row_bytes, is_measured, results)) continue;
      __builtin_memset(results, 0xA5, call->result_bytes);
      call->run(stream->state, 1, results);
      put(output, results, call->result_bytes);
    }
  }
  board_close(input);
}

int main(void) {
#ifdef ON_BOARD
  overhead = harness_count((HarnessFunction)one_instruction, NULL, NULL) - 1;
  if (harness_plan.stream != NULL) cost.state_bytes = harness_plan.stream->state_bytes;
#endif
  const int output = board_create("results.bin");
  for (size_t i = 0; i < harness_plan.n_calls; ++i) {
    (harness_plan.stream != NULL ? run_stream : run_call)(&harness_plan.calls[i], output);
  }
#ifdef ON_BOARD
  put(output, &cost, sizeof cost);
#endif
  board_close(output);
  return 0;
}
