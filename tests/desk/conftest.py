from tests.databases import database, migrated_file, migrated_url, new_postgresql, pytest_generate_tests  # noqa: F401
