"""Start cpeditor from a checkout: `python main.py`."""

from cpeditor.cli.app import main

if __name__ == "__main__":
    main()
