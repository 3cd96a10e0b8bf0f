"""Model-written reflections: varied ones, and ways of going on from them."""

VARIED = [
    "The refund test never failed\n\n`test_refund_rounding` passed for a month while asserting on "
    "the wrong variable. I only noticed when Stripe reported a 3 cent gap on invoice 8812.",
    "Index builds lock the table\n\nMigration 0042 hung for four minutes on `orders`, because "
    "Postgres cannot build concurrently inside a transaction. Should Alembic warn about that?",
    "Retries hide the first error\n\nThe loop in `worker/retry.py` logs only its last failure, a "
    "timeout, while the cause was an expired certificate 40 seconds earlier.",
    "Thumbnails are mostly unseen\n\nOf 12,000 images resized on upload last week, CloudFront "
    "served 900. Making them lazily would free two workers, at the price of a slow first view.",
    "A revert took one minute\n\nUndoing 4f2a9c1 was trivial since it touched one function. Its "
    "neighbour mixed a rename with a fix to `parse_amount`, and cost the whole afternoon.",
    "Mondays are slow for a reason\n\nThe importer competes with `VACUUM` after weekend deletes. "
    "Moving its cron line back by 90 minutes brought the run from an hour to eleven minutes.",
    "Nobody reads the export\n\nAccess logs show 0 downloads of `weekly.csv` since August. Finance "
    "moved to Metabase and told no one, so we have been repairing a file for an empty room.",
    "Time zones broke the streak counter\n\nA customer in Auckland lost a streak because "
    "`date.today()` ran on a server in Frankfurt. Days belong to people, not to machines.",
]
LOOPED = (
    "Still waiting on the deploy\n\nThe release is blocked until approval arrives, so I checked "
    "the queue again, found it unchanged, and decided that waiting remains the best option for now."
)


def document(entries, section="Observations"):
    return f"# Notes\n\n## {section}\n\n" + "".join(f"### {entry}\n\n" for entry in entries)


def write_one_by_one(user, entries, name="REFLECTIONS.md"):
    """The level after each."""
    levels = []
    for entry in entries:
        before = user.read(name) if (user.home / name).exists() else document([])
        user.write(name, f"{before}### {entry}\n\n")
        user.clock.advance(60)
        levels.append(user.json("reflect")["level"])
    return levels
