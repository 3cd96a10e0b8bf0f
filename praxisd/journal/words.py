"""The words by which journals label their sections, parts and states."""

import re


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in text.replace("\n", ",").split(",")) - {""}


GRADUATED = _phrases("graduated, promoted, crystallized, crystallised, integrated")

CLOSED = GRADUATED | _phrases("""
    dissolved, explored, retired, resolved, closed, done, completed, answered, archived, archive
    inactive, obsolete, deprecated, superseded, fixed, abandoned, dropped, rejected, solved
    settled, decided, cancelled, canceled, withdrawn, wontfix, wont fix, won t fix, finished
    archiv, archiviert, erledigt, gelöst, geklärt, abgeschlossen, beantwortet, geschlossen
    resuelto, resuelta, resueltos, resueltas, cerrado, cerradas, archivado, respondidas
    résolu, résolue, résolus, résolues, terminé, fermé, archivé, archives
    resolvido, resolvida, resolvidos, resolvidas, concluído, arquivado, risolto, risolte
    решено, решённые, решенные, закрыто, закрытые, архив
    已解决, 已解決, 已完成, 已关闭, 已归档, 归档, 已修复, 已回答, 已废弃, 已决定
    已决策, 已确认, 已確認
    解決済み, 解決済, 完了, 完了済み, 対応済み, 回答済み, 決定済み,
    決まったこと, 決定事項, アーカイブ, 廃止
    해결됨, 해결, 해결된, 완료, 완료됨, 보관, 폐기
""")

LIVE = _phrases("""
    active, open, current, pending, ongoing, unresolved, unanswered, outstanding, in progress
    recent, new, old, older, earlier, medium, dormant, simmering, parked, deferred, blocked
    blocking, backlog, inbox, remaining, aktiv, aktuell, offen, offene, activo, abiertas
    pendientes, ouvertes, en cours, abertas, em aberto, открытые, активные
    未解决, 待解决, 进行中, 待确认, 未解決, 未決, 進行中, 미해결, 진행 중
""")

# What a section holds. With LIVE and CLOSED words, these make up the names of sections.
CONTENTS = _phrases("""
    questions, threads, thoughts, ideas, items, entries, entry, issues, policies, rules, lessons
    learnings, learned, learnt, observations, patterns, reflections, insights, notes, errors
    decisions, corrections, mistakes, log, logs, journal, history, sessions, session, topics, tasks
    fragen, einträge, preguntas, lecciones, leçons, perguntas, lições, вопросы, уроки
    问题, 記録, 记录, 教训, 教訓, 事項, 課題, 질문, 교훈, 기록, 항목
""")
FILLERS = _phrases("and, or, the, my, of, still, recently, previously, already, all, key, now")

# Headings of text about the file itself.
INSTRUCTIONS = re.compile(
    r"""(?:how\ to\ (?:use|add|read|write|update|maintain|record)
            (?:\ (?:this|it|entries|an?\ (?:new\ )?(?:entry|lesson|question))\b.*)?
      | how\ this\ (?:file|document|log|works)\b.*
      | when\ to\ (?:add|update|write|record|log)\b.*
      | (?:(?:entry|lesson|log|file|question|session|new|the|record|note|status)s?\ ){0,2}
            (?:format|template|legend)s?(?:\ (?:for|of|guide|reference)\b.*)?
      | about(?:\ this\b.*)? | usage | purpose | instructions | (?:table\ of\ )?contents | toc
      | index | (?:status|category|priority)\ (?:definitions|values|key) | statuses | see\ also
      | overview | introduction | (?:quick\ )?(?:stats|statistics)
      | references | related(?:\ \w+)? | example(?:\ entry)? | maintenance | quick\ links
      | vorlage | inhalt | plantilla | formato | modèle
      | 模板 | 目录 | 使用说明 | \w{0,2}格式 | フォーマット | テンプレート | 目次 | 使い方 | 書き方
      | 형식 | 템플릿 | 목차 | 사용법)""",
    re.VERBOSE,
)

# Headings and labels of the parts of one entry.
PARTS = _phrases("""
    summary, details, detail, context, background, problem, issue, symptom, symptoms, cause
    root cause, fix, the fix, solution, resolution, lesson, learning, rule, action, mistake, error
    correction, prevention, why, what, how to apply, what happened, what went wrong, impact, result
    results, outcome, evidence, example, takeaway, metadata, suggested action, suggested fix, next
    next steps, goal, goals, changes, verification, status, date, decision, consequences, options
    rationale, pattern, trigger, answer, question, files changed, what was done, what i did
    what i learned, what worked, the problem, the lesson, the mistake, description, vulnerability
    task, work done, accomplished, completed, done, notes, decisions, blockers, findings, tests
    objective, scope, actions, work completed, key decisions, files modified, what changed, plan
    kontext, fehler, regel, ursache, lösung, problema, solución, causa, contexto, problème
    问题, 原因, 解决, 解决方案, 教训, 规则, 现象, 背景, 問題, 対策, 解決策, 教訓, 症状, 状況
    문제, 원인, 해결, 교훈, 증상, 규칙
""")

# Headings that a manual has and a journal does not.
MANUAL = _phrases("""
    installation, install, installing, license, licence, contributing, features, requirements
    getting started, quick start, quickstart, prerequisites, usage, api reference, credits
    acknowledgements, acknowledgments, unreleased, building, configuration, authors
""")

# What may stand beside the date in a heading that is only a date.
CALENDAR = _phrases("""
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, mon, tue, wed, thu, fri, sat
    sun, session, day, week, of, morning, afternoon, evening, night, am, pm, utc, date, lessons
    continued, cont, from, to
""")

STATUS_LABELS = _phrases(
    "status, state, estado, statut, état, статус, 状态, 状態, ステータス, 상태"
)
TOUCHED_LABELS = _phrases("last touched, touched")
STARTED_LABELS = _phrases("""
    started, date, logged, created, added, opened, raised, first raised, asked, recorded, since
    datum, fecha, data, дата, 日期, 日付, 날짜
""")
DATE_LABELS = TOUCHED_LABELS | STARTED_LABELS | _phrases("updated, last updated, last seen")

_WORD = re.compile(r"[^\W\d_]+")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"(?=([{_CJK}]{{2}}))|([^\W_{_CJK}]+)")


def phrase(text: str) -> str:
    """The lower-case words of `text`, without markup, emoji or numbers."""
    return " ".join(_WORD.findall(text.casefold()))


def length(words: list[str]) -> int:
    """How many words these amount to. Without spaces, a word is about three characters."""
    return sum(max(1, len(word) // 3) if word >= "\u3040" else 1 for word in words)


def tokens(text: str) -> list[str]:
    """Lower-case words; for scripts that are written without spaces, pairs of characters."""
    return [pair or word for pair, word in _TOKEN.findall(text.casefold())]
