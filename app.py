"""Starts Callback Chat from a checkout. Installed, the same program is `callback-chat`."""

from callbacks.cli import main

if __name__ == "__main__":
    main()
