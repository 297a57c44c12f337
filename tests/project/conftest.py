import shutil

import pytest

from support.level import Level


@pytest.fixture(scope="session")
def real_projects(corpus, tmp_path_factory):
    """Gives a copy of a corpus project by the start of its name. Tests put back what they change."""
    base = tmp_path_factory.mktemp("real")

    def copy(name):
        (source,) = corpus.glob(f"{name}*")
        if not (base / name).exists():
            shutil.copytree(source, base / name, ignore=shutil.ignore_patterns("Library"))
            # The corpus has only the .meta files of these, and a reference to an absent asset is refused.
            for meta in (base / name).rglob("*.png.meta"):
                meta.with_suffix("").touch()
        return base / name

    return copy


@pytest.fixture(params=["discover", "mrtk", "explorer"])
def real_project(request, real_projects):
    return real_projects(request.param)


@pytest.fixture
def level(unity):
    return Level(unity)
