"""Putting entries back where they were, undoing an archive run, and erasing for good."""

from collections import defaultdict

from msgspec.structs import replace

from praxisd.core import archives
from praxisd.core.editing import Desk
from praxisd.errors import PraxisError
from praxisd.journal.ledger import Frame, Intent, Record
from praxisd.journal.merge import parse, reinstate, with_context
from praxisd.journal.pieces import Page, bare, page_of
from praxisd.journal.reading import read
from praxisd.journal.roles import Dialect
from praxisd.journal.source import digest
from praxisd.store import forgetting
from praxisd.store.operations import ArchiveRun, Step
from praxisd.text import quoted

_ANY_ENTRY = read(b"- an entry", Dialect("praxis")).entries[0]


def restore(desk: Desk, ids: list[str], undoing: tuple[int, ArchiveRun] | None = None) -> None:
    records = [desk.record(entry_id) for entry_id in dict.fromkeys(ids)]
    cut = [record for record in records if record.cut_from and not record.gone]
    if cut:
        _make_whole(desk, cut)
    if gone := [record for record in records if record.gone or not record.cut_from]:
        _bring_back(desk, gone, undoing)


def _make_whole(desk: Desk, records: list[Record]) -> None:
    steps, meant = [], defaultdict(list)
    for path in {record.path for record in records}:
        whole = {desk.item(r.id).entry.start: r for r in records if r.path == path}
        page = page_of(desk.journal.content(path), desk.document(path).reading)
        pieces = []
        for piece in page.pieces:
            if record := piece.entry and whole.get(piece.entry.start):
                piece = piece._replace(text=desk.journal.store.text(record.cut_from))
                meant[record.cut_from].append(record.id)
            pieces.append(piece)
        steps.append(desk.step(path, page.having(pieces).encoded()))
    desk.perform(steps, Intent(dict(meant)))


def _bring_back(desk: Desk, records: list[Record], undoing: tuple[int, ArchiveRun] | None) -> None:
    frames: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    # The latest loss first, since each frame shows the document as the one before had left it.
    for record in sorted(records, key=lambda record: -(record.gone or 0)):
        if not record.gone:
            raise PraxisError(
                f"{quoted(record.title)} is in {record.path} already. For an earlier text, see "
                f"`praxisctl history {record.id}` and add --version"
            )
        frames[record.path][record.frame].append(record)

    steps, meant = [], defaultdict(list)
    for path, groups in frames.items():
        dialect, data = desk.document(path).document.dialect, desk.journal.content(path)
        for key, group in groups.items():
            data = _put_back(desk, data, dialect, key, group)
        steps.append(desk.step(path, data))
        entries = desk.journal.preview(path, data).entries
        digests = {bare(data[entry.start : entry.end]): entry.digest for entry in entries}
        for record in (record for group in groups.values() for record in group):
            if found := digests.get(bare(desk.journal.store.text(record.digest))):
                meant[found].append(record.id)
    steps += _out_of_archives(desk, records, undoing[1] if undoing else None)
    desk.perform(steps, Intent(dict(meant)), undoes=undoing[0] if undoing else None)
    # Text that is back but no longer reads as an entry of its own is not lost either.
    still = [record for record in (desk.record(r.id) for r in records) if record.gone]
    if present := [
        r for r in still if _text(desk, r) in desk.journal.content(r.path) or r.is_loose_text
    ]:
        desk.amend(*(replace(record, fate="absorbed", archive="") for record in present))


def undo_archive(desk: Desk) -> list[str]:
    """Take back the latest run whose entries are still archived. Returns their ids."""
    records = desk.journal.ledger.records
    for number, run in desk.journal.operations.runs():
        ids = [key for file in run.files for key in file.ids if key in records]
        if ids := [key for key in ids if records[key].fate == "archived"]:
            restore(desk, ids, (number, run))
            desk.amend(*(replace(record, undone=desk.now.time) for record in map(desk.record, ids)))
            return ids
    raise PraxisError("there is no archive run to undo")


def dismiss(desk: Desk, ids: list[str]) -> None:
    records = list(map(desk.record, ids))
    if present := next((record for record in records if not (record.gone or record.is_loss)), None):
        raise PraxisError(f"{quoted(present.title)} is not lost")
    losses = (record for record in records if record.is_loss)
    desk.amend(*(replace(r, fate="dismissed" if r.gone else None, cut_from="") for r in losses))


def erase(desk: Desk, entry_id: str, *, keep_current: bool) -> None:
    record, core = desk.record(entry_id), desk.core
    if keep_current:
        desk.item(entry_id)
    elif not record.gone:
        with desk.editor(desk.document(record.path)) as editor:
            rest = editor.page.without([desk.item(entry_id).entry]).encoded()
        desk.perform([desk.step(record.path, rest)], Intent(erased=[entry_id]))
    elif steps := _out_of_archives(desk, [record], None):
        desk.perform(steps, Intent())
    desk.journal.rewriter(desk.now).settle(for_good=True)
    forgetting.erase(core.database, str(desk.state.root), entry_id, keep_last=keep_current)
    desk.refresh()
    desk.journal.save_snapshot(always=True)


def _text(desk: Desk, record: Record) -> bytes:
    return bare(desk.journal.store.text(record.digest))


def _put_back(desk: Desk, data: bytes, dialect: Dialect, key: str, group: list[Record]) -> bytes:
    store, records = desk.journal.store, desk.journal.ledger.records
    frame, ids = store.frame(key), {record.id for record in group}
    texts = list(map(store.text, frame.digests))
    earlier = b"".join(gap + text for gap, text in zip(frame.gaps, [*texts, b""], strict=True))
    fellows = [r for name in frame.ids if (r := records.get(name)) and r.frame == key and r.gone]
    if (
        digest(data) == frame.digest_after
        and len(fellows) == len(ids)
        and _only_lost(data, frame, texts, ids)
    ):
        return earlier

    page = _page(earlier, frame, texts, dialect)
    places = [n for n, piece in enumerate(page.pieces) if piece.entry]
    kept = [name for name, text in zip(frame.ids, texts, strict=True) if text]
    wanted = with_context(page, {n for n, name in zip(places, kept, strict=True) if name in ids})
    if all(record.id in ids or record.fate != "lost" for record in fellows):
        # The same write may have taken the title, the preamble and empty sections.
        spared = set(frame.lines_after)
        wanted |= {
            n for n, p in enumerate(page.pieces) if not p.entry and bare(p.text) not in spared
        }
    renamed = {
        bare(text): _text(desk, records[name])
        for name, was, text in zip(frame.ids, frame.digests, texts, strict=True)
        if name in records and records[name].digest != was
    }
    return reinstate(parse(data, dialect, page), page, wanted, dialect, renamed)


def _only_lost(data: bytes, frame: Frame, texts: list[bytes], ids: set[str]) -> bool:
    """Whether the write that took these entries added and changed nothing."""
    rest = [text for name, text in zip(frame.ids, texts, strict=True) if name not in ids]
    old = {line for part in (*rest, *frame.gaps) for line in part.splitlines()}
    same = [line for text in rest for line in text.splitlines() if line.strip()]
    lines = iter(data.splitlines())
    return all(line in lines for line in same) and old.issuperset(filter(None, data.splitlines()))


def _page(data: bytes, frame: Frame, texts: list[bytes], dialect: Dialect) -> Page:
    """Cut at the frame's own entries, even where it would be read otherwise today."""
    reading = read(data, dialect)
    known = {entry.start: entry for entry in reading.entries}
    entries, start = [], 0
    for gap, text in zip(frame.gaps, texts, strict=False):
        start += len(gap)
        if text:
            entry = known.get(start) or _ANY_ENTRY
            entries.append(replace(entry, start=start, end=start + len(text)))
        start += len(text)
    return page_of(data, replace(reading, entries=entries))


def _out_of_archives(desk: Desk, records: list[Record], run: ArchiveRun | None) -> list[Step]:
    by_file: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        if record.archive:
            by_file[record.archive].append(record)
    steps = []
    for path, leaving in by_file.items():
        old = archives.read(desk.state.root, path)
        parts = [file for file in run.files if file.path == path] if run else []
        if parts and digest(old) == parts[0].digest_after:
            new = old[: parts[0].size_before]
        else:
            new = _without(old, [_text(desk, record) for record in leaving])
        if new != old:
            steps.append(Step(path, Dialect(leaving[0].role), old, new, remove_if_empty=True))
    return steps


def _without(data: bytes, texts: list[bytes]) -> bytes:
    """`data` without the last run of whole lines that is each of these texts."""
    lines = data.splitlines(True)
    bare_lines = [bare(line) for line in lines]
    places: dict[bytes, list[int]] = defaultdict(list)
    for number, line in enumerate(bare_lines):
        places[line].append(number)
    for wanted in map(bytes.splitlines, texts):
        for first in reversed(places[wanted[0]] if wanted else []):
            stop = first + len(wanted)
            if bare_lines[first:stop] == wanted and lines[first]:
                stop += bare_lines[stop : stop + 1] == [b""] and not bare_lines[first - 1]
                lines[first:stop] = [b""] * (stop - first)
                break
    return b"".join(lines)
