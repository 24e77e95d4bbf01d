"""A pytest plugin that sorts the suite into parts. docs/development.md says what runs each."""

import pytest

WHOLE = "not install"
QUICK = "not (slow or benchmark or install)"
DATABASE_FIXTURES = {"db", "transactional_db", "site", "empty_site"}
DATABASE_MARKERS = {"django_db", "server", "skipif"}  # a test that SQLite skips must still run somewhere


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no slow tests, unless a path, -k or -m chooses")


def pytest_configure(config):
    is_chosen = config.option.keyword or config.args_source is pytest.Config.ArgsSource.ARGS
    if not config.option.markexpr:
        config.option.markexpr = QUICK if config.option.quick and not is_chosen else WHOLE


@pytest.hookimpl(tryfirst=True)  # before -m looks at the markers
def pytest_collection_modifyitems(items):
    for item in items:
        markers = {marker.name for marker in item.iter_markers()}
        if markers & {"browser", "server"} and "smoke" not in markers:
            item.add_marker("slow")
        if markers & DATABASE_MARKERS or DATABASE_FIXTURES.intersection(item.fixturenames):
            item.add_marker("database")
