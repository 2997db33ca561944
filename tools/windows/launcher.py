"""What backpost.exe runs."""

from backpost.cli.desktop import main

if __name__ == "__main__":
    main()
