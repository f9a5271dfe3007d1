"""What the machine notices for the checks and the debugger. It changes no byte and no cycle."""
