from tests.databases import database, new_postgresql, pytest_generate_tests  # noqa: F401
