"""End-to-end tests, which run the program as a user does and read what it writes."""
