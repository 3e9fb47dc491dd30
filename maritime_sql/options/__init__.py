"""What each command accepts. These modules import nothing heavy, so that `--help` is instant."""
