"""Finds what a build has made."""

from pathlib import Path


def outputs(build: Path, pattern: str) -> list[Path]:
    """The paths of this name, but for those of other builds that lie inside this one."""
    nested = [cache.parent for cache in build.glob("*/**/CMakeCache.txt")]
    return sorted(path for path in build.rglob(pattern) if not any(map(path.is_relative_to, nested)))
