name: sapwood
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
