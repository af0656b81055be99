"""From files to blocks of prose and mathematics."""
