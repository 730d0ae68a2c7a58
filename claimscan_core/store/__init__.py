"""The tables, and the queries on them. Every function takes the connection whose transaction it runs in."""
