"""Looking inside a running program: the debugger, the gdb stub, the profiler and coverage."""
