"""Starts the `maritime-sql` command from a checkout."""

from maritime_sql.commands.app import main

if __name__ == "__main__":
    main()
