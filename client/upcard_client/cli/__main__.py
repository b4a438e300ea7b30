"""Runs the command as `python -m upcard_client.cli`, which is how the launcher starts it."""

from upcard_client.cli.main import main

if __name__ == "__main__":
    main()
