"""The main window, its menus, and starting the program."""
