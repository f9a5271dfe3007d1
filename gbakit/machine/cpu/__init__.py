"""The CPU: Unicorn computes, and the code here gives it the ARM7TDMI's bus and timing."""
