"""`python -m gbakit`."""

from gbakit.cli import main

if __name__ == "__main__":
    main(prog_name="gbakit")
