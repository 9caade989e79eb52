"""The sources that a project read from files, for answers that come again without those files."""

from dataclasses import replace
from pathlib import Path

from ragjury.records import Source
from ragjury.store import Transaction, answers, sources


def held_files(transaction: Transaction) -> dict[str, Source]:
    """Whole sources, by the path that answers gave. A path that has meant two things is left out.

    Media that no answer uses any more go by their file's name.
    """
    used = answers.files(transaction)
    content = sources.load(transaction, (digest for _, digest in used))
    named = [(path, content[digest]) for path, digest in used]
    in_use = {source.media.content for source in content.values() if source.media}
    for source in sources.all_media(transaction).values():
        if source.media and source.media.content not in in_use and Path(source.media.file).is_file():
            named.append((Path(source.media.file).name, source))
    found: dict[str, dict[str, Source]] = {}
    for path, source in sorted(named, key=lambda pair: bool(pair[1].media and pair[1].media.captions)):
        whole = Source.from_media("", replace(source.media, clip=None)) if source.media else source
        found.setdefault(path, {})[whole.media.content if whole.media else whole.digest] = whole
    return {path: next(iter(own.values())) for path, own in found.items() if len(own) == 1}
