from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from praxisd.reflection.monitor import Monitor
from praxisd.reflection.passage import passage_of
from tests.reflection import ruts
from tests.support.journals import Writer
from tests.support.reflections import LOOPED, VARIED

PAIRS = [tuple(entry.split("\n\n")) for entry in VARIED]
UNSPACED = {
    "Chinese": [
        "退款测试一直通过，但断言用错了变量，直到账单出现3分钱的差额才被发现。",
        "迁移0042在订单表上卡了四分钟，原因是事务里不能并发建索引。",
        "重试循环只记录最后一次超时，真正的原因是40秒前证书已经过期。",
        "上周生成了12000张缩略图，被访问的不到一成，改成按需生成可以省下两台机器。",
        "周一导入变慢是因为和清理任务抢资源，把定时推迟90分钟后恢复正常。",
        "奥克兰的用户丢了17天连续记录，因为服务器按法兰克福时间计算日期。",
    ],
    "Japanese": [
        "返金テストは通っていたが、検証する変数が違い、3円の差額で初めて気づいた。",
        "移行0042が注文テーブルで四分止まった。トランザクション内では索引を並行作成できない。",
        "再試行は最後の失敗しか残さない。本当の原因は40秒前の証明書切れだった。",
        "先週の縮小画像12000枚のうち、閲覧されたのは一割に満たない。遅延生成に変えたい。",
        "月曜の取り込みが遅いのは掃除処理との競合で、90分ずらすと解消した。",
        "海外の利用者が17日分の連続記録を失った。日付をサーバー側の時刻で数えていたためだ。",
    ],
    "Korean": [
        "환불 테스트는 통과했지만 엉뚱한 변수를 검사했고, 3원 차이가 나서야 알았다.",
        "마이그레이션 0042가 주문 테이블에서 멈췄다. 트랜잭션 안에서는 색인을 동시에 못 만든다.",
        "재시도는 마지막 실패만 남긴다. 진짜 원인은 40초 전에 만료된 인증서였다.",
        "지난주 썸네일 12000장 가운데 조회된 것은 일부뿐이라 필요할 때 생성하기로 했다.",
        "월요일 가져오기가 느린 까닭은 정리 작업과의 경합이며 90분 미루니 풀렸다.",
        "해외 사용자가 17일 연속 기록을 잃었다. 날짜를 서버 시간대로 계산했기 때문이다.",
    ],
}


def after(entries, **options):
    monitor = Monitor(**options)
    for entry in entries:
        monitor.add(entry if isinstance(entry, str) else "### {}\n\n{}".format(*entry))
    return monitor


def test_too_little_is_not_healthy():
    assert after([]).health().level is after(PAIRS[:4]).health().level is None
    assert after(PAIRS[:5]).health().level == "HEALTHY"


def test_a_steady_loop_climbs_to_alert_stays_there_and_ends_with_new_writing():
    monitor, levels = after(PAIRS[:5]), []
    for text in [LOOPED] * 80 + VARIED[5:]:
        monitor.add(text)
        levels.append(monitor.health().level)
    assert levels[:4] == ["HEALTHY", "HEALTHY", "WATCH", "CONCERN"]
    assert set(levels[6:80]) == {"ALERT"}
    assert levels[-1] == "HEALTHY"


@pytest.mark.parametrize(
    ("rut", "kind"),
    [
        (ruts.reworded(0.15), "repetition"),
        (ruts.templated, "repetition"),
        (ruts.platitudes, "evidence"),
    ],
)
def test_a_finding_names_the_entries_of_the_rut_and_no_others(rut, kind):
    (finding,) = after(PAIRS + rut(PAIRS, [], "tuning", Random(1))).health().findings
    assert finding.kind == kind
    assert {"11", "12", "13"} <= set(finding.entries) <= {"9", "10", "11", "12", "13"}


def test_going_round_old_entries_is_a_loop_too():
    writer = Writer()
    entries = [writer.entry() for _ in range(30)]
    (finding,) = after(entries + entries[:3]).health().findings
    assert (finding.entries, finding.resembles) == (["31", "32", "33"], "1")


@pytest.mark.parametrize("texts", UNSPACED.values(), ids=UNSPACED)
def test_scripts_without_spaces(texts):
    varied = after(texts).health()
    looped = after(texts + [texts[-1][n:] + texts[-1][:n] for n in (2, 4, 6, 8)]).health()
    assert (varied.level, looped.findings[0].kind) == ("HEALTHY", "repetition")
    diversity = [health.signals["vocabulary_diversity"].value for health in (looped, varied)]
    assert diversity[0] + 0.2 < diversity[1] <= 1


def test_vocabulary_does_not_fall_with_length():
    def diversity(entries, words):
        random = Random(0)
        vocabulary, zipf = Writer().words, [1 / rank for rank in range(1, 6001)]
        texts = [" ".join(random.choices(vocabulary, zipf, k=words)) for _ in range(entries)]
        return after(texts).health().signals["vocabulary_diversity"].value

    values = [diversity(5, 100), diversity(60, 100), diversity(5, 700)]
    assert max(values) - min(values) < 0.06


def test_only_a_new_question_counts():
    monitor = Monitor()
    texts = ["Why is the import slow on Mondays?", "So why is the import slow on Mondays?"]
    texts += ["Who reads the export? 这个缓存还有必要吗？", "```\nx = a ? b : c or else?\n```"]
    assert [monitor.add(text).new_questions for text in texts] == [1, 0, 2, 0]


@pytest.mark.parametrize(
    "text",
    [
        "Day 12, 2026-11-03 at 09:30: this session I thought, and said so. Good and/or bad.",
        "### Growth Through Steady Reflection\n\n**Key Insight**: An AI should be careful.",
        "1. Keep going.\n2. Keep learning.",
    ],
)
def test_dates_counters_and_labels_are_not_evidence(text):
    assert passage_of(text).references == frozenset()


def test_what_a_repository_lacks_earns_nothing(user):
    user.write("repo/worker/retry.py", "")
    repository = user.home / "repo"
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Begin"]):
        user.git(*step, cwd=repository)
    head = next((repository / ".git/refs/heads").iterdir()).read_text().strip()

    def cited(text):
        score = Monitor(repository).add(text)
        return score.references, score.unfound

    for real in ("worker/retry.py:12", "`retry.py`", "./worker/", head[:20], f"`{head}`"):
        assert cited(f"see {real}.") == (1, 0), real
    for fake in ("`src/gone.py:12`", "try.py", "../repo/x.py", "/etc/hosts.txt", "`9f8e7d6c`"):
        assert cited(f"see {fake}.") == (0, 1), fake
    assert Monitor().add("see src/gone.py").references == 1


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.replace(" ", "\u00a0"),
        lambda text: text + "\n<!-- see template_v2 -->\n\n",
    ],
)
def test_how_a_text_was_saved_does_not_change_its_score(variant):
    texts = [f"### {entry}" for entry in VARIED]
    assert after(map(variant, texts)).health() == after(texts).health()


@settings(max_examples=60)
@given(st.lists(st.text() | st.text("#*`?\n a1/.「」"), max_size=8))
def test_any_text_scores_within_bounds(texts):
    monitor = Monitor()
    for score in map(monitor.add, texts):
        assert all(0 <= share <= 1 for share in (score.novelty, score.repetition, score.vagueness))
    assert monitor.health().scored == len(texts)
