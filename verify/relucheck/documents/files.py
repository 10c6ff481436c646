"""The files of a document. Nothing outside its folder or archive is read, and an archive is never unpacked."""

import codecs
import gzip
import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from relucheck.base.errors import InputError

LATEX, MARKDOWN = (".tex", ".ltx"), (".md", ".markdown")
STYLES = (".sty", ".cls")
ARCHIVES = (".tar.gz", ".tgz", ".tar", ".zip", ".gz")
MAX_FILE = 8_000_000
MAX_ARCHIVE = 300_000_000
"""Bytes, unpacked and with all figures."""
MAX_MEMBERS = 10_000
_FIGURES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".svg", ".gif")
_MAIN = re.compile(r"^[^%\n]*\\document(?:class|style)\s*(?:\[[^]]*\])?\s*\{(?!subfiles|standalone)", re.MULTILINE)


@dataclass(frozen=True)
class Files:
    """`main` and every other name are relative to the folder, or to the top of the archive."""

    path: Path
    """The folder, or the archive."""
    main: str
    members: dict[str, bytes] | None = None

    def find(self, name: str) -> str | None:
        """The file that TeX would open under this name, if it lies inside."""
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self.main), name.replace("\\", "/")))
        if self.members is not None:
            return name if name in self.members else None
        return name if _is_inside(self.path, self.path / name) else None

    def text(self, name: str) -> str:
        if self.members is not None:
            return _decoded(self.members[name], name)
        with (self.path / name).open("rb") as file:
            return _decoded(file.read(MAX_FILE + 1), name)


def is_document(source: str) -> bool:
    """arXiv serves its archives without an ending, so any file that begins like one counts."""
    path = Path(source)
    if source.lower().endswith((*LATEX, *MARKDOWN, *ARCHIVES)) or path.is_dir():
        return True
    return path.is_file() and not source.endswith(".py") and _is_gzip(path)


def stem(source: str) -> str:
    """The name of a file, folder or archive, without its ending."""
    endings = "|".join(map(re.escape, (*LATEX, *MARKDOWN, *ARCHIVES)))
    return re.sub(f"(?i)({endings})$", "", Path(source).absolute().name)


def opened(source: str) -> Files:
    path = Path(source)
    if path.is_dir():
        found = (file for pattern in ("*", "*/*") for file in sorted(path.glob(pattern)) if _is_inside(path, file))
        files, names = Files(path, ""), [file.relative_to(path).as_posix() for file in found]
    elif not path.is_file():
        raise InputError(f"{source}: no such file")
    elif source.lower().endswith((*LATEX, *MARKDOWN)):
        return Files(path.resolve().parent if path.is_symlink() else path.parent, path.resolve().name)
    else:
        members = _unpacked(path)
        files, names = Files(path, "", members), sorted(members)
    return Files(path, _main_of(files, names, source), files.members)


def _is_inside(folder: Path, file: Path) -> bool:
    try:
        return file.resolve().is_relative_to(folder.resolve()) and file.is_file()
    except (OSError, ValueError, RuntimeError):  # A name that is too long or holds a zero, or a loop of links.
        return False


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def _main_of(files: Files, names: list[str], source: str) -> str:
    latex = [name for name in names if name.lower().endswith(LATEX)]
    whole = [name for name in latex if _MAIN.search(files.text(name))]
    candidates = whole or latex or [name for name in names if name.lower().endswith(MARKDOWN)]
    if not candidates:
        raise InputError(f"{source} holds no .tex or .md file")
    top = min(name.count("/") for name in candidates)
    candidates = [name for name in candidates if name.count("/") == top]
    usual = [name for name in candidates if Path(name).stem.lower() in ("main", "master", "paper", "ms")]
    if len(candidates) > 1 and len(usual) != 1:
        advice = "name one of them" if files.members is None else "unpack it, and name one of them"
        raise InputError(f"{source} holds several documents ({', '.join(candidates[:5])}): {advice}")
    return (usual or candidates)[0]


def _unpacked(path: Path) -> dict[str, bytes]:
    members: dict[str, bytes] = {}
    size = 0
    try:
        for count, (name, length, content) in enumerate(_members(path)):
            if (size := size + length) > MAX_ARCHIVE or count >= MAX_MEMBERS:
                raise InputError(f"{path} is too large: the limits are {MAX_ARCHIVE:,} bytes and {MAX_MEMBERS:,} files")
            name = posixpath.normpath(name)
            hidden = any(part.startswith((".", "__MACOSX")) or not part for part in name.split("/"))
            if content and not hidden and not name.lower().endswith(_FIGURES):
                members[name] = content.read(MAX_FILE + 1)
    except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is not an archive that can be read: {error}") from None
    return members


def _members(path: Path) -> Iterator[tuple[str, int, io.BufferedIOBase | None]]:
    """Each member's name, size and content. A link has no content."""
    if tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            for member in tar:
                yield member.name, member.size, tar.extractfile(member) if member.isfile() else None  # type: ignore[misc]
    elif _is_gzip(path):  # That is how arXiv serves a paper of one file.
        with gzip.open(path) as single:
            yield f"{stem(path.name).removesuffix('.tex')}.tex", 0, single
    else:
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                yield entry.filename, entry.file_size, None if entry.is_dir() else archive.open(entry)  # type: ignore[misc]


def _decoded(content: bytes, name: str) -> str:
    if len(content) > MAX_FILE:
        raise InputError(f"{name} is too large: a file of a document has at most {MAX_FILE:,} bytes")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("latin-1")
    return re.sub(r"\r\n?", "\n", text)
