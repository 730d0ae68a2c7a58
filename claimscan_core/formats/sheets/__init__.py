"""Tables for people, as CSV and XLSX."""
