"""Writes the .meta files that tell Unity which platform each native library of a package is for."""

import hashlib
import sys
from pathlib import Path

#: By the folder under Plugins: Unity's group and target, the processor, and the editor's system.
PLATFORMS = {
    "linux-x86_64": ("Standalone", "Linux64", "x86_64", "Linux"),
    "windows-x86_64": ("Standalone", "Win64", "x86_64", "Windows"),
    "macos": ("Standalone", "OSXUniversal", "AnyCPU", "OSX"),
    "android-arm64": ("Android", "Android", "ARM64", None),
    "ios": ("iPhone", "iOS", "AnyCPU", None),
}


def entry(group: str, target: str, is_enabled: bool, settings: str) -> str:
    return f"""\
  - first:
      {group}: {target}
    second:
      enabled: {int(is_enabled)}
      settings: {{{settings}}}
"""


def importer(platform: str) -> str:
    group, target, processor, editor = PLATFORMS[platform]
    in_editor = f"CPU: {processor}, OS: {editor or 'AnyOS'}, DefaultValueInitialized: true"
    return (
        "PluginImporter:\n  serializedVersion: 2\n  platformData:\n"
        + entry("Any", "", False, "")
        + entry("Editor", "Editor", editor is not None, in_editor)
        + entry(group, target, True, f"CPU: {processor}")
    )


def write_metas(package: Path) -> None:
    plugins = package / "Plugins"
    for path in [plugins, *sorted(plugins.rglob("*"))]:
        # Made from the path, so that it is the same in every release.
        guid = hashlib.md5(f"fairdraw/{path.relative_to(package)}".encode()).hexdigest()
        rest = "folderAsset: yes\n" if path.is_dir() else importer(path.parent.name)
        Path(f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{rest}")


if __name__ == "__main__":
    write_metas(Path(sys.argv[1]))
