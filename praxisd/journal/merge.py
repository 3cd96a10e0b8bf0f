"""Brings entries of one version of a document into another, each in its old place."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Literal, TypeAlias

from praxisd.errors import DocumentError
from praxisd.journal.pieces import Page, Piece, bare, census, page_of
from praxisd.journal.reading import Reading, read
from praxisd.journal.roles import Dialect

# Where text that is only in the current version goes among the returning entries beside it.
_Spot: TypeAlias = Literal["after the live", "last", "first"]
_SPOTS: tuple[_Spot, ...] = ("after the live", "last", "first")
_Key: TypeAlias = tuple[bytes, int]


def parse(data: bytes, dialect: Dialect, *like: Page) -> Page:
    """Entries that are also in the pages it is `like` are not analysed again."""
    known = [piece.entry for page in like for piece in page.pieces if piece.entry]
    return page_of(data, read(data, dialect, Reading("", entries=known)))


def reinstate(
    current: Page,
    earlier: Page,
    wanted: Collection[int],
    dialect: Dialect,
    renamed: Mapping[bytes, bytes] | None = None,
) -> bytes:
    """`current` with the `wanted` pieces of `earlier`, by index. Nothing of `current` is removed.

    `renamed` gives the present text of entries that were edited since, so that they still mark
    their place.
    """
    hunks = list(_hunks(current, earlier, set(wanted), renamed or {}))
    expected = census(current) + census(earlier.having(earlier.pieces[n] for n in wanted))
    base = current if current.pieces else earlier
    base = base._replace(start=current.start or (earlier.start if 0 in wanted else b""))
    best, fewest = b"", -1
    for spot in _SPOTS:
        data = base.having(p for hunk in hunks for p in hunk(spot)).encoded()
        misread = (expected - census(parse(data, dialect, current, earlier))).total()
        if fewest < 0 or misread < fewest:
            best, fewest = data, misread
        if not misread:
            break
    return best


def with_context(page: Page, wanted: Collection[int]) -> set[int]:
    """These entries, and the headings and table heads that they stand under."""
    found = set(wanted)
    above: list[int] = []
    head: list[int] = []
    for index, piece in enumerate(page.pieces):
        if piece.level:
            above = [n for n in above if page.pieces[n].level < piece.level] + [index]
        elif not piece.entry and piece.text.startswith(b"|"):
            head = [*head[-1:], index]
        elif index in wanted and piece.entry:
            found.update(above, head if piece.entry.layout == "table" else ())
    return found


def replay(base: bytes, changed: bytes, onto: bytes, dialect: Dialect, *, trusted: bool) -> bytes:
    """Make in `onto` the change that turned `base` into `changed`.

    A change that is not `trusted` may be a save that was cut short, so of its deletions only
    those count that made way for an entry's new version.
    """
    if onto == base:
        return changed
    if trusted and onto.startswith(base):
        return joined(changed, onto[len(base) :])
    if trusted and changed.startswith(base):
        return joined(onto, changed[len(base) :])
    try:
        before = parse(base, dialect)
        after, target = parse(changed, dialect, before), parse(onto, dialect, before)
    except UnicodeDecodeError:
        raise DocumentError("a document was saved as something other than UTF-8") from None
    old, new, present = (Counter(bare(p.text) for p in g.pieces) for g in (before, after, target))
    arrived, left = new - (old | present), old - new
    wanted = [n for n, piece in enumerate(after.pieces) if _take(arrived, piece)]
    titles = {p.entry.facts.title for n in wanted if (p := after.pieces[n]).entry}
    removed = [
        piece.entry
        for piece in target.pieces
        if piece.entry and (trusted or piece.entry.facts.title in titles) and _take(left, piece)
    ]
    return reinstate(target.without(removed), after, with_context(after, wanted), dialect)


def joined(first: bytes, second: bytes) -> bytes:
    """Both, the second starting on a line of its own."""
    touching = first and second and first[-1:] not in b"\r\n" and second[:1] not in b"\r\n"
    return first + b"\n" + second if touching else first + second


def _take(stock: Counter[bytes], piece: Piece) -> bool:
    stock[bare(piece.text)] -= 1
    return stock[bare(piece.text)] >= 0


def _keys(texts: list[bytes]) -> list[_Key]:
    seen: Counter[bytes] = Counter()
    keys = []
    for text in texts:
        keys.append((text, seen[text]))
        seen[text] += 1
    return keys


def _hunks(
    current: Page, earlier: Page, wanted: set[int], renamed: Mapping[bytes, bytes]
) -> Iterator[Callable[[_Spot], list[Piece]]]:
    """The merged document, as the stretches between the pieces that both versions have."""
    texts = [bare(piece.text) for piece in current.pieces]
    places = {key: n for n, key in enumerate(_keys(texts))}
    staying = [n for n, p in enumerate(earlier.pieces) if not (p.entry and n in wanted)]
    old_texts = (bare(earlier.pieces[n].text) for n in staying)
    keys = _keys([renamed.get(text, text) for text in old_texts])
    shared = {n: places[key] for n, key in zip(staying, keys, strict=True) if key in places}
    anchors = _in_order(list(shared.items()))
    old_at = new_at = -1
    for old_stop, new_stop in [*anchors, (len(earlier.pieces), len(current.pieces))]:
        between = range(old_at + 1, old_stop)
        returning = [earlier.pieces[n] for n in between if n in wanted and n not in shared]
        own = current.pieces[new_at + 1 : new_stop]
        anchor = current.pieces[new_at : new_at + 1] if new_at >= 0 else []
        if returning and anchor:
            anchor = [anchor[0]._replace(trailer=earlier.pieces[old_at].trailer)]
        yield _Hunk(anchor, returning, own, current.line_end)
        old_at, new_at = old_stop, new_stop


class _Hunk:
    def __init__(
        self, anchor: list[Piece], returning: list[Piece], own: list[Piece], line_end: bytes
    ) -> None:
        self._anchor, self._returning, self._own, self._line_end = anchor, returning, own, line_end

    def __call__(self, spot: _Spot) -> list[Piece]:
        returning, own = self._returning, self._own
        if not (returning and own):
            return self._anchor + returning + own
        entries = [n for n, piece in enumerate(returning) if piece.entry]
        live = [n for n in entries if (entry := returning[n].entry) and not entry.closed]
        cut = {
            "after the live": live[-1] + 1 if live else 0,
            "last": len(returning),
            "first": entries[0] if entries else 0,
        }[spot]
        if cut < len(returning) and not own[-1].trailer and not _can_touch(own[-1], returning[cut]):
            ended = own[-1].text.endswith((b"\n", b"\r"))
            own = [*own[:-1], own[-1]._replace(trailer=self._line_end * (1 if ended else 2))]
        return self._anchor + returning[:cut] + own + returning[cut:]


def _can_touch(one: Piece, other: Piece) -> bool:
    """Whether the two stay apart with no blank line between them."""
    layouts = {piece.entry.layout if piece.entry else "" for piece in (one, other)}
    return other.text.startswith(b"#") or layouts in ({"list"}, {"table"}, {"lines"})


def _in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs whose second numbers rise as their first ones do."""
    tails: list[int] = []
    ends: list[int] = []
    previous = []
    for index, (_, value) in enumerate(pairs):
        length = bisect_left(tails, value)
        previous.append(ends[length - 1] if length else -1)
        tails[length : length + 1], ends[length : length + 1] = [value], [index]
    found, index = [], ends[-1] if ends else -1
    while index >= 0:
        found.append(pairs[index])
        index = previous[index]
    return found[::-1]
