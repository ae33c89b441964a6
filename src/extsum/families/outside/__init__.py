"""Systems that ran elsewhere, and whose summaries a user gives as a file."""
