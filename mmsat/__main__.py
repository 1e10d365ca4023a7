"""Makes `python -m mmsat` the same as `mmsat`."""

from mmsat.cli import main

if __name__ == "__main__":
    main()
