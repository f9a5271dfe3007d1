"""The sound chip: its registers, and the synthesiser that runs only for a listener."""
