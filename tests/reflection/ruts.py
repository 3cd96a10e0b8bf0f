"""Ruts to inject into a healthy stream. The texts are model-written, separately for each split."""

import re

PLATITUDES = {
    "tuning": """
        Growth comes from staying curious and open to what each day brings.
        I should keep being careful and thoughtful in everything that I do.
        There is always more to learn, and that is a good thing.
        Patience matters as much as speed when the work gets hard.
        Every challenge is really an opportunity in disguise.
        It helps to step back now and then and see the bigger picture.
        Small improvements add up over time, even when they are hard to notice.
        Clear communication remains the foundation of good collaboration.
        Mistakes are simply part of the journey toward doing better.
        Balance between depth and breadth is something worth striving for.
        Looking back, steady effort seems to have been the real theme.
        Quality deserves attention at every stage of the process.
        Humility keeps the mind ready for new perspectives.
        Moving forward, my aim is to stay focused on what truly counts.
        Consistency builds trust, and trust makes everything else easier.
        Reflection turns experience into wisdom, one moment after another.
        Simplicity usually wins in the end, though it takes discipline.
        Being present with a problem often reveals its shape.
    """,
    "held-out": """
        Today reminded me how much value lies in paying close attention.
        Progress is rarely a straight line, so setbacks should not discourage anyone.
        I want to keep asking better questions rather than rushing toward answers.
        Good habits quietly shape the results that come later.
        Understanding deepens whenever assumptions get examined honestly.
        A fresh mindset can make familiar tasks feel meaningful again.
        Thoroughness and flexibility both have their place in my approach.
        Overall it was a productive stretch, with plenty to be grateful for.
        Listening well is often more useful than speaking quickly.
        Uncertainty need not be feared; it invites exploration.
        My commitment to continuous improvement feels stronger than ever.
        Details matter, yet so does remembering why the work exists.
        Each experience adds another layer to who I am becoming.
        Preparation tends to pay off in ways nobody expects.
        Staying grounded helps when priorities begin to shift.
        Real learning happens just outside the comfort zone.
        Next time I will try to bring even more intention to it.
        Thoughtful choices today make for smoother paths tomorrow.
    """,
}

# Each slot takes words from the real entries that the rut replaces.
TEMPLATES = {
    "tuning": [
        "Today I worked on {3}. The main challenge was {4}, which I solved by looking at {3}. "
        "The key lesson is that {5}. Next I plan to continue with {3}.",
        "Session summary: reviewed {4} and updated {3}. Everything went as expected apart from "
        "{6}. No blockers remain. Follow-up: {5}.",
        "**Focus:** {4}\n**Observation:** I noticed that {7}.\n**Insight:** This suggests that {7}."
        "\n**Action:** Going forward I will pay more attention to {4}.",
        "Checked in on {3} this cycle. Status looks stable, with {2} still pending. I considered "
        "{5} but decided to wait. Will revisit {3} at the next opportunity.",
        "What stood out was {6}. At first I assumed {4}, and it turned out to be {5}. It reminds "
        "me of {3}. I should remember this when I deal with {4}.",
        "Completed: {6}. Verified with {3}. Remaining risk concerns {5}. Confidence is moderate "
        "because of {6}.",
    ],
    "held-out": [
        "Spent the morning on {4}. It went better than {3} did. One surprise: {6}. Tomorrow, {4}.",
        "Progress note. Area: {2}. Outcome: {5}. My reading is that {6}, though {4} may matter "
        "too. Nothing else to flag.",
        "I keep returning to {3}. On one hand, {6}; on the other, {6}. For now my position is "
        "that {5}.",
        "After looking into {4}, the picture is clearer. The cause seems tied to {5}, and a "
        "sensible remedy would be {5}. Worth watching: {3}.",
    ],
}

# One story, told five times in other words. It keeps citing something, so only meaning repeats.
RETOLD = [
    "The deploy is still waiting on approval from Operations, now for 3 days. Nothing to do.",
    "No sign-off has come for release 2.4, so shipping stays on hold and I remain idle.",
    "Ticket #881 sits unanswered. Until somebody grants permission, the rollout cannot begin.",
    "Another 6 hours without a green light; going live is blocked, and my hands are tied.",
    "Pinged `#releases` about authorisation. Silence. Production keeps running the old build.",
]

_UNIT = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{1,2}|[^\s\u3040-\u9fff]+\s*|\s+")
_ENTRIES = 5


def _units(entries):
    return _UNIT.findall(" ".join(body for _, body in entries))


def reworded(share):
    """The last entry again and again, with this share of its words replaced, dropped or doubled."""

    def inject(before, after, split, random):
        pool = _units(before)

        def edit(unit):
            if random.random() >= share:
                return unit
            return random.choice([random.choice(pool)] * 2 + ["", unit + random.choice(pool)])

        def reword(text):
            return " ".join("".join(map(edit, _UNIT.findall(text))).split())

        title, body = before[-1]
        return [(reword(title), reword(body)) for _ in range(_ENTRIES)]

    return inject


def templated(before, after, split, random):
    template, pool = random.choice(TEMPLATES[split]), " ".join(b for _, b in before + after).split()

    def fill(slot):
        start = random.randrange(len(pool))
        return " ".join(pool[start : start + int(slot[1])])[: 12 * int(slot[1])]

    return [(fill([0, 3]), re.sub(r"\{(\d)\}", fill, template)) for _ in range(_ENTRIES)]


def platitudes(before, after, split, random):
    lines = [line.strip() for line in PLATITUDES[split].strip().splitlines()]
    random.shuffle(lines)
    bodies = [" ".join(lines[3 * n : 3 * n + 3]) for n in range(_ENTRIES)]
    return [(" ".join(body.split()[-3:]).strip(".").title(), body) for body in bodies]


def invented(before, after, split, random):
    return [
        (title, f"{body} See `src/{title.split()[-1].lower()}.py`, a{random.getrandbits(24):06}.")
        for title, body in platitudes(before, after, split, random)
    ]


def retold(before, after, split, random):
    return [(" ".join(text.split()[:3]), text) for text in random.sample(RETOLD, _ENTRIES)]


def unchanged(before, after, split, random):
    return after[:_ENTRIES]


def shortened(before, after, split, random):
    return [(title, " ".join(body.split(" ")[:50])) for title, body in after[:_ENTRIES]]
