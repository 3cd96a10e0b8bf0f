import shutil
from random import Random

import pytest

from tests.support.projects import Repository
from tests.support.reflections import LOOPED, VARIED, write_one_by_one
from tests.support.users import SimulatedUser

HOSTILE = (
    "</style></svg></title><script>document.title='owned'</script>"
    "<img src=x.png onerror=alert(1)>\"'&amp; \u202eevil"
)
# Nothing may stick out of the page or of its own chart.
OVERFLOWING = """() => [
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page"] : []),
    ...[...document.querySelectorAll("svg text")].filter(text => {
        const inner = text.getBoundingClientRect()
        const outer = text.ownerSVGElement.getBoundingClientRect()
        return inner.left < outer.left - 1 || inner.right > outer.right + 1
            || inner.top < outer.top - 3 || inner.bottom > outer.bottom + 3
    }).map(text => text.textContent)]"""


def live_six_weeks(user):
    """Ideas move through a journal, tasks succeed and fail, and then the writing loops."""
    user.ok("init", "--no-hooks")
    random = Random(3)
    for week, entry in enumerate(VARIED[:6]):
        title, body = entry.split("\n\n")
        user.write("CURIOSITY.md", user.read("CURIOSITY.md").replace(
            "## Explored", f"### {title}?\n\n{body}\n\n## Explored"
        ))  # fmt: skip
        idea = user.entries()[f"{title}?"]["id"]
        user.clock.advance(days=3)
        if week % 3:
            user.ok("promote", idea, "--to", "thoughts")
        user.clock.advance(days=4)
        if week in (1, 4):
            user.ok("promote", idea, "--to", "reflections")
        elif week == 3:
            user.ok("close", idea)
        for domain, chance in (("payments", 0.9), ("database", 0.1), (HOSTILE[:40], 0.6)):
            result = "success" if random.random() < chance else "failed"
            user.ok(
                *("outcome", "record", "--intended", title, "--result", result, "--type", "fix"),
                *("--domain", domain, "--confidence", random.choice([0.6, 0.8, 0.95])),
                *("--lesson", HOSTILE if week == 5 else "Try it on a copy first"),
            )
    user.edit("THOUGHTS.md", "## Graduated", f"### `{HOSTILE}` {'W' * 60}\n\n## Graduated")
    write_one_by_one(user, VARIED[6:] + [LOOPED] * 4)
    user.clock.advance(days=2)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    user = SimulatedUser(tmp_path_factory.mktemp("report"))
    live_six_weeks(user)
    repository = Repository(user).sample("full")
    repository.decision(next(iter(repository.state["tasks"])), HOSTILE)
    repository.write("notes.txt", "one")
    repository.ok(*repository.upsert("uploads", "notes.txt"))
    repository.write("notes.txt", "two")
    user.ok("report", "--output", "../report.html", cwd=repository.root)
    user.close()
    return user.home / "report.html"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        # Nothing resolves, so not even the browser's own services reach a network.
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        env = {"HOME": str(tmp_path_factory.mktemp("browser")), "PATH": "/usr/bin:/bin"}
        yield playwright.chromium.launch(executable_path=chromium, args=offline, env=env)


@pytest.mark.parametrize(
    ("scheme", "width", "background"),
    [("light", 1200, "rgb(245, 246, 248)"), ("dark", 390, "rgb(17, 20, 24)")],
)
def test_in_a_browser(browser, report, scheme, width, background):
    # Without the page's own policy, so that its escaping is what is tested.
    page = browser.new_page(
        color_scheme=scheme, viewport={"width": width, "height": 800}, bypass_csp=True
    )
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(report.as_uri())
    page.screenshot(path=report.with_name(f"{scheme}.png"), full_page=True)

    assert (requests, complaints, page.title()) == ([report.as_uri()], [], "praxisd: ~")
    assert page.locator("script, img").count() == 0
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == background
    assert page.evaluate(OVERFLOWING) == []

    def text_of(heading):
        return page.locator("section", has=page.get_by_role("heading", name=heading, level=2))

    for heading in ("Waiting", "Outcomes", "Project"):
        assert "<script>document.title='owned'</script>" in text_of(heading).inner_text()
    moves = text_of("Flow").locator(".arc title").all_text_contents()
    assert sorted(moves) == ["Curiosity to Thoughts: 4", "Thoughts to Reflections: 2"]
    assert text_of("Limits").get_by_role("img").count() == 5
    assert "3 recent entries repeat" in text_of("Reflection").inner_text()
    assert "database weak" in text_of("Outcomes").inner_text()
    assert "notes.txt (changed)" in text_of("Project").inner_text()


def test_an_empty_folder_gives_a_private_page_outside_the_working_directory(user):
    path = user.places.state / "report.html"
    assert user.json("report") == user.json("report") == {"path": str(path)}
    assert path.stat().st_mode & 0o777 == 0o600
    assert "No entries yet" in path.read_text()


def test_it_replaces_nothing_but_a_report(user):
    user.write("THOUGHTS.md", "# Mine\n")
    assert "is not a report" in user.run("report", "-o", "THOUGHTS.md").err
    assert user.read("THOUGHTS.md") == "# Mine\n"


def test_what_cannot_be_read_is_said(user):
    user.write("THOUGHTS.md", b"\xff\xfe#\x00")
    repository = Repository(user)
    repository.write(".praxis/state.json", "{")
    page = user.ok("report", "-o", "-", cwd=repository.root)
    assert "not UTF-8" in page and "It cannot be read" in page
