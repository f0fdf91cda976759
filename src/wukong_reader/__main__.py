"""`python -m wukong_reader`."""

from wukong_reader.cli import main

if __name__ == "__main__":
    main()
