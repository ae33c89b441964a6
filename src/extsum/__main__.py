"""`python -m extsum` is the `extsum` command."""

from extsum.cli.main import main

if __name__ == "__main__":
    main()
