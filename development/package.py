"""The plugin's zip."""

from __future__ import annotations

import glob
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from .environments import ROOT
from .metadata_settings import apply_settings, find_placeholders

PACKAGE_NAME = "semseg_plugin"
_IGNORE_CACHES = shutil.ignore_patterns("__pycache__")


def write_release_zip(settings: Mapping[str, str | None], output_directory: Path) -> Path:
    """Build the zip with the addresses in `settings`, and warn of those that remain placeholders."""
    try:
        metadata = apply_settings((ROOT / "metadata.txt").read_text(encoding="utf-8"), settings)
    except ValueError as error:
        sys.exit(str(error))
    if names := find_placeholders(metadata):
        print(
            "Warning: the QGIS plugin repository rejects the placeholder addresses in metadata.txt. "
            f"Edit that file, or pass {', '.join(f'--{name}' for name in names)}.",
            file=sys.stderr,
        )
    return build_zip(output_directory, metadata)


def build_zip(output_directory: Path, metadata: str | None = None) -> Path:
    """`metadata` replaces the text of metadata.txt."""
    with tempfile.TemporaryDirectory() as staging_directory:
        # pb_tool writes to its working directory, so it runs in a directory of symbolic links to the project.
        # The package is copied without its caches, in which concurrent tests create and rename files.
        shutil.copytree(ROOT / PACKAGE_NAME, Path(staging_directory, PACKAGE_NAME), ignore=_IGNORE_CACHES)
        for entry in ("i18n", "processing_models", "LICENSE", "pb_tool.cfg"):
            Path(staging_directory, entry).symlink_to(ROOT / entry)
        metadata_bytes = metadata.encode() if metadata else (ROOT / "metadata.txt").read_bytes()
        Path(staging_directory, "metadata.txt").write_bytes(metadata_bytes)
        Path(staging_directory, "models").mkdir()
        for model in (*ROOT.glob("models/*.safetensors"), *ROOT.glob("models/*.md")):
            Path(staging_directory, "models", model.name).symlink_to(model)
        result = subprocess.run(["pb_tool", "zip", "--quick"], cwd=staging_directory, capture_output=True, text=True)
        if result.returncode:
            sys.exit(result.stdout + result.stderr)
        output_directory.mkdir(parents=True, exist_ok=True)
        return Path(
            shutil.move(Path(staging_directory, f"{PACKAGE_NAME}.zip"), output_directory / f"{PACKAGE_NAME}.zip")
        )


def sync_from_zip(archive: Path, output_directory: Path) -> None:
    """Extract `archive`. Unchanged files are not rewritten, so that numba's cache stays valid."""
    with zipfile.ZipFile(archive) as zip_file:
        contents = {
            output_directory / entry.filename: zip_file.read(entry)
            for entry in zip_file.infolist()
            if not entry.is_dir()
        }
    for path in list(output_directory.rglob("*")):
        if path.is_file() and path not in contents and "__pycache__" not in path.parts:
            path.unlink()
    for path, data in contents.items():
        if not path.exists() or path.read_bytes() != data:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def copy_kernel_cache(package: Path) -> None:
    """Copy the checkout's compiled kernels into the extracted `package`. numba validates them against the source."""
    for cache_index in (ROOT / PACKAGE_NAME).rglob("*.nbi"):
        destination = package / cache_index.relative_to(ROOT / PACKAGE_NAME)
        if destination.parent.parent.exists() and not (
            destination.exists() and destination.stat().st_mtime >= cache_index.stat().st_mtime
        ):
            destination.parent.mkdir(exist_ok=True)
            for file in (*cache_index.parent.glob(f"{glob.escape(cache_index.stem)}.*.nbc"), cache_index):
                shutil.copy2(file, destination.parent)
