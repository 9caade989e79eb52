"""From what a file says about a source to its content."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ragjury.claims.file_citations import without_page
from ragjury.formats.answers.native_rows import SourceRow
from ragjury.formats.files import FileEntry, ending, read_text
from ragjury.formats.sources.captions import is_subtitles, names_a_file, read_captions, sidecars, untimed
from ragjury.formats.sources.document_collection import Documents
from ragjury.formats.sources.source_ids import OFFICE_SUFFIXES, Spellings, canonical_id
from ragjury.formats.tables.reader import ENDINGS, Table, path_of
from ragjury.formats.validation import validate
from ragjury.media.files import Unreadable, kind_of
from ragjury.media.probe import probe
from ragjury.records import InputError, Media, Segment, Source
from ragjury.records.remedies import StoredRemedy, restated

NOT_SUPPLIED = f"only its id is known; {StoredRemedy.SUPPLY_SOURCE}"
LONGEST_NAME = 300
_ABSENT = "its file does not exist"
_OUTSIDE = f"its path leaves the file's {StoredRemedy.ADD_SOURCE}"

# Which of several files with one stem an id means.
_PRECEDENCE = ("video", "audio", "image", "text", "pdf", "subtitles", "office")


class Library:
    """Resolves sources, with the help of the folders and collections given as `--sources`.

    While `confined`, a path may not leave the folder of the file that names it: an imported file
    may come from anyone, and what it names is stored and shown. A file that is nowhere to be found may
    be among those that the project has `held` since an earlier import. Their names are then `reused`.
    """

    def __init__(
        self,
        folder: Path | None,
        notes: list[str],
        confined: bool = True,
        held: Callable[[], Mapping[str, Source]] = dict,
    ) -> None:
        self.reused: list[str] = []
        self._load_held = held
        self._named_files: list[Path] = []
        self._confined = confined
        self._notes = notes
        self._places: list[str] = []
        self._files: dict[Path, Source] = {}
        self._rows: dict[str, tuple[SourceRow, Path]] = {}
        self._loose: dict[str, SourceRow] = {}
        self._stems: dict[str, list[str]] = {}
        self.folder = folder or Path()
        self._spellings = Spellings(())
        if folder is not None:
            self._index_folder(folder)
        self._loose_spellings = Spellings(self._loose)

    def add(self, table: Table, names: Collection[str]) -> int:
        """Take from a collection the documents that go by these canonical names. Return its size."""
        documents = Documents(table, names, self._notes)
        self._keep(documents)
        self._places.append((path_of(table) or Path("the table of sources")).name)
        self._spellings = Spellings(self._rows)
        return documents.rows

    def add_file(self, file: Path) -> None:
        """Take a recording, an image, a PDF or subtitles, under the file's name."""
        if not file.is_file():
            raise InputError(f"{file}: there is no such file. Check its name.")
        self._named_files.append(file)
        self._places.append(file.name)
        # A name with no ending means the recording, and not its subtitles.
        if not is_subtitles(file.name):
            self._rows[file.name] = SourceRow(id=file.name, path=file.name), file.parent
            self._spellings = Spellings(self._rows)

    def add_from_folder(self, names: Collection[str], but: Collection[Path]) -> None:
        """A large collection comes as a folder of many files of documents."""
        lacking = {name for name in names if not (self._spellings.match(name) or self._file_for(name))}
        for name in self._loose if lacking else ():
            path = self.folder / name
            if ending(path) in ENDINGS and path.resolve() not in but:
                self._keep(Documents(path, lacking, []).if_any())
        self._spellings = Spellings(self._rows)

    def resolve(self, row: SourceRow, id: str, folder: Path) -> Source:
        """Read a source that a file in `folder` names. A URL is never fetched."""
        if row.text is not None and not row.is_recording:
            # A list of bare strings may hold ids, if there is somewhere to look them up.
            named = row.id is None and len(row.text) < LONGEST_NAME and self.find(row.text)
            return named or Source.from_text(id, row.text)
        if not row.path:
            return self._finish(self.find(id) or self._not_found(id), row, folder)
        source = self._read_path(id, row.path, folder)
        if source.problem:
            source = self._given(row.path, id) or self._given(id) or source
        if source.problem in (_ABSENT, _OUTSIDE):
            source = self._kept(row.path, id) or source
        return self._finish(source, row, folder)

    def supplied(self, row: SourceRow, id: str) -> Source | None:
        """What `--sources` holds for a source of a stored answer."""
        found = (row.path and self._given(row.path, id)) or self._given(id)
        return self._finish(replace(found, path=row.path or found.path), row, self.folder) if found else None

    def subtitled(self, source: Source) -> Source:
        """Give a recording the subtitles of its name that were supplied without it."""
        media = source.media
        if media is None or not media.timed:
            return source
        names = dict.fromkeys(Path(name).name for name in (source.path or source.id, media.file))
        near = [file for folder in self._subtitles for name in names for file in sidecars(folder / name)]
        near = [file for file in near if file in self._subtitles[file.parent]]
        if len({file.parent for file in near}) != 1:
            return source
        captions = self._captions(near[0].name, near[0].parent, media) or media.captions
        return Source.from_media(source.id, replace(media, captions=captions), source.path)

    def find(self, name: str, id: str | None = None) -> Source | None:
        """The `--sources` entry, or else the project's file, that `name` means, under the name `id`."""
        return self._given(name, id) or (None if name.isdecimal() else self._kept(name, id or name))

    @cached_property
    def _held(self) -> tuple[Mapping[str, Source], Spellings]:
        held = self._load_held()
        return held, Spellings(held)

    @cached_property
    def _subtitles(self) -> dict[Path, set[Path]]:
        by_folder: dict[Path, set[Path]] = {}
        for file in (*self._named_files, *(self.folder / name for name in self._loose)):
            if is_subtitles(file.name):
                by_folder.setdefault(file.parent, set()).add(file)
        return by_folder

    def _kept(self, name: str, id: str) -> Source | None:
        held, spellings = self._held
        key = spellings.match(name) if held else None
        # "b/intro.mp4" is not "a/intro.mp4", nor is "intro.txt".
        if key is None or (canonical_id(name) != name and name != key and Path(name).name != key):
            return None
        self.reused.append(name)
        return self.subtitled(replace(held[key], id=id, path=key if canonical_id(name) == name else name))

    def _given(self, name: str, id: str | None = None) -> Source | None:
        if key := self._spellings.match(name):
            row, folder = self._rows[key]
        elif key := self._file_for(name):
            row, folder = self._loose[key], self.folder
        else:
            return None
        if row.text is not None and not row.is_recording:
            return Source.from_text(id or name, row.text)
        source = self._read_path(id or name, row.path or key, folder)
        if source.problem and (file := self._file_for(row.path or key) or self._file_for(key)):
            source = self._read_path(id or name, file, self.folder)
            source = self._finish(source, self._loose[file], self.folder)
        return self._finish(source, row, folder)

    def _file_for(self, name: str) -> str | None:
        name = without_page(name)
        return (self._loose_spellings.match(name) or self._by_stem(name)) if self._loose else None

    def _by_stem(self, name: str) -> str | None:
        files = self._stems.get(name) or self._stems.get(canonical_id(name), [])
        ending = Path(name).suffix.lower()
        files = [file for file in files if Path(file).suffix.lower() == ending] or files
        if len({Path(file).parent for file in files}) != 1:
            return None
        return min(files, key=lambda file: _PRECEDENCE.index(_sort_of(file)))

    def _not_found(self, id: str) -> Source:
        if not self._places:
            return Source.missing(id, NOT_SUPPLIED)
        return Source.missing(id, f"no single match for it in {' or '.join(self._places)}", id)

    def _index_folder(self, folder: Path) -> None:
        self._places.append(folder.name)
        files = {
            path.relative_to(folder).as_posix()
            for path in folder.rglob("*")
            if path.is_file() and not path.name.startswith(".")
        }
        for name in sorted(files):
            row = self._loose[name] = SourceRow(id=name, path=name)
            self._stems.setdefault(Path(name).stem, []).append(name)
            text = Path(name).with_suffix(".txt").as_posix()
            if row.is_recording and text in files and not sidecars(folder / name):
                row.transcript = text

    def _keep(self, entries: Iterable[FileEntry]) -> None:
        for entry in entries:
            cells = {name: cell for name, cell in entry.value.items() if cell != "" or not entry.tabular}
            row = validate(SourceRow, entry, {"id": entry.key} | cells if entry.key else cells)
            if not row.id:
                raise entry.error('a source needs an "id", and a "text" or a "path".')
            if row.text is None and not row.path:
                if not entry.tabular:
                    raise entry.error('a source needs an "id", and a "text" or a "path".')
                row.text = ""
            if self._rows.setdefault(row.id, (row, entry.path.parent))[0] != row:
                raise entry.error(f'the id "{row.id}" is already taken by another source. Rename one.')

    def _finish(self, source: Source, row: SourceRow, folder: Path) -> Source:
        """Give a recording the transcript and the times that its row names."""
        media = source.media
        if source.problem and row.text is not None:
            self._note(f"{row.path}: {restated(source.problem)}. Its text stands in for it.")
            return Source.from_text(source.id, row.text)
        if source.problem and row.is_recording and (row.start or row.end or row.transcript):
            return replace(source, row=row.model_dump_json())
        if media is None or not media.timed:
            return source
        if row.transcript and names_a_file(row.transcript):
            media = replace(media, captions=self._captions(row.transcript, folder, media) or media.captions)
        elif (said := row.transcript or row.text) and said.strip():
            media = replace(media, captions=untimed(said, media))
        if row.is_recording and (row.start or row.end):
            media = replace(media, clip=(float(row.start or 0), float(row.end or media.duration or 1e9)))
        return Source.from_media(source.id, media, source.path)

    def _captions(self, name: str, folder: Path, media: Media) -> tuple[Segment, ...]:
        try:
            return read_captions(self._locate(name, folder), media, self._notes)
        except Unreadable as cause:
            listed = self._by_stem(name)
            elsewhere = (listed, self.folder) != (name, folder)
            if listed and elsewhere and Path(listed).suffix == Path(name).suffix:
                return self._captions(listed, self.folder, media)
            self._note(f"{name} is not used as the words of {Path(media.file).name}: {cause}.")
            return ()

    def _locate(self, name: str, folder: Path) -> Path:
        if "://" in name:
            raise Unreadable("it is a URL, and URLs are not fetched")
        try:
            path = (folder / name.replace("\\", "/")).resolve()
            if self._confined and not path.is_relative_to(folder.resolve()):
                raise Unreadable(_OUTSIDE)
            if not path.is_file():
                raise Unreadable(_ABSENT)
        except (OSError, ValueError):
            raise Unreadable("its path is not valid") from None
        return path

    def _read_path(self, id: str, name: str, folder: Path) -> Source:
        try:
            path = self._locate(name, folder)
            if path not in self._files:
                self._files[path] = self._read_file(path)
        except Unreadable as cause:
            return Source.missing(id, str(cause), name)
        return replace(self._files[path], id=id, path=name)

    def _read_file(self, path: Path) -> Source:
        if kind_of(path.name):
            media = probe(path)
            beside = sidecars(path) if media.timed else []
            captions = self._captions(beside[0].name, path.parent, media) if beside else ()
            return Source.from_media("", replace(media, captions=captions))
        if _sort_of(path.name) == "office":
            raise Unreadable(f"{path.suffix} files cannot be read; save it as a PDF or as text")
        if is_subtitles(path.name):
            return Source.from_text("", " ".join(cue.text for cue in read_captions(path, None, self._notes)))
        try:
            text = read_text(path, self._notes)
        except InputError:
            raise Unreadable("its file cannot be read as text") from None
        if "\0" in text:
            raise Unreadable("its file is not text")
        return replace(Source.from_text("", text), file=str(path))

    def _note(self, note: str) -> None:
        if note not in self._notes:
            self._notes.append(note)


def _sort_of(name: str) -> str:
    if name.rpartition(".")[2].lower() in OFFICE_SUFFIXES:
        return "office"
    return kind_of(name) or ("subtitles" if is_subtitles(name) else "text")
