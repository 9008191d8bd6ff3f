# Each CPU's compiler, flags and emulator. The toolchain files and `sapwood verify` both read them from here.

# Sets sapwood_NAME_PROCESSOR, sapwood_NAME_FLAGS and so on.
#   TRIPLE    the prefix of the GNU tools' names
#   PACKAGES  Debian's packages for compiling C
#   BOARDS    qemu's machines, each with a linker script in firmware/; the first is the default, the last the roomiest
macro(sapwood_describe_cpu name)
  cmake_parse_arguments(sapwood_${name} "" "PROCESSOR;TRIPLE;EMULATOR" "PACKAGES;FLAGS;BOARDS" ${ARGN})
  list(APPEND sapwood_cpus ${name})
endmacro()
set(sapwood_cpus "")

foreach(level x86-64 x86-64-v3 x86-64-v4)
  sapwood_describe_cpu(${level} PROCESSOR x86_64 TRIPLE x86_64-linux-gnu EMULATOR qemu-x86_64
    PACKAGES gcc-x86-64-linux-gnu libc6-dev-amd64-cross FLAGS -march=${level})
endforeach()
sapwood_describe_cpu(aarch64 PROCESSOR aarch64 TRIPLE aarch64-linux-gnu EMULATOR qemu-aarch64
  PACKAGES gcc-aarch64-linux-gnu libc6-dev-arm64-cross FLAGS -march=armv8-a)
sapwood_describe_cpu(armv7 PROCESSOR armv7 TRIPLE arm-linux-gnueabihf EMULATOR qemu-arm
  PACKAGES gcc-arm-linux-gnueabihf libc6-dev-armhf-cross FLAGS -march=armv7-a -mfpu=neon -mfloat-abi=hard)

set(sapwood_cortex_m PROCESSOR arm TRIPLE arm-none-eabi EMULATOR qemu-system-arm
  PACKAGES gcc-arm-none-eabi libnewlib-arm-none-eabi)
# mps2-an385 has a Cortex-M3, which accepts more instructions than an M0, so it only takes what microbit cannot hold.
sapwood_describe_cpu(cortex-m0 ${sapwood_cortex_m} BOARDS microbit mps2-an385
  FLAGS -mthumb -mcpu=cortex-m0)
sapwood_describe_cpu(cortex-m4 ${sapwood_cortex_m} BOARDS mps2-an386
  FLAGS -mthumb -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard)
sapwood_describe_cpu(cortex-m7 ${sapwood_cortex_m} BOARDS mps2-an500
  FLAGS -mthumb -mcpu=cortex-m7 -mfpu=fpv5-d16 -mfloat-abi=hard)
sapwood_describe_cpu(cortex-m55 ${sapwood_cortex_m} BOARDS mps3-an547
  FLAGS -mthumb -mcpu=cortex-m55 -mfloat-abi=hard)

# With shift=8 each instruction takes 256 ns of emulated time, which is how firmware/board.c counts them.
set(sapwood_board_options -display none -serial null -monitor none -icount shift=8 -chardev stdio,id=console
  -semihosting-config enable=on,target=native,chardev=console)
set(sapwood_board_link_options -nostartfiles --specs=nano.specs)
