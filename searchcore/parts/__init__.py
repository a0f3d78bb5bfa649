"""What loops are made of. `protocols` says what a part does; `python` and `native` each have one."""
