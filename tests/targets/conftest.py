import platform

collect_ignore = [] if platform.machine() == "x86_64" else ["test_old_cpu.py"]
