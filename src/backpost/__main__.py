"""`python -m backpost`, for machines whose scripts folder is not on the PATH."""

from backpost.cli.main import main

if __name__ == "__main__":
    main()
