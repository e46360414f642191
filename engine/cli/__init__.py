"""The command line's arguments, and the commands that need no drawing."""
