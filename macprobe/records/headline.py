"""What a reader must know before trusting a dive. Every screen and export leads with it."""

from collections import Counter

from macprobe.records.call import BRIEF_STAGE, spending, tokens, total_cost
from macprobe.records.checks import check_caveats
from macprobe.records.dive import DiveState
from macprobe.records.hardening import STOPS, Hardening
from macprobe.records.pending import open_tasks, waiting_rulings
from macprobe.records.roles import shared_roles
from macprobe.records.sealed import Reading
from macprobe.records.seat import families
from macprobe.records.text import clip, counted

TRIAL_WARNING = "trial-size models, unfit for real decisions"


def facts(state: DiveState) -> list[str]:
    shown = [state.freeze.label] if state.freeze and state.freeze.commit else []
    if state.panel:
        shown.append(f"{len(state.packets)} of {len(state.panel)} filed")
    if outside := sum(not (sealed.author.called or sealed.second_of) for sealed in state.packets.values()):
        shown.append(f"{outside} written elsewhere")
    if helpers := {call.seat for call in state.calls if call.stage == BRIEF_STAGE}:
        shown.append(f"brief helped by {_named(list(helpers))}")
    shown += [f"follows {state.follows}"] * bool(state.follows)
    shown += [f"followed up by {each.dive}" for each in state.followed[-1:]]
    shown += [f"supersedes {dive}" for dive in state.shelving.supersedes] + ["archived"] * state.shelving.archived
    if state.round:
        return [f"round {state.round}", *shown]
    shown += _of_team(state)
    shown += _progress(state.hardening) if state.hardening else []
    if total_cost(state.calls) is None:
        return [*shown, spending(state.calls)]
    return [*shown, f"{spending(state.calls)} of ${state.budget.dollars:g}"]


def _of_team(state: DiveState) -> list[str]:
    """Someone who works alone needs no telling who answers for the map."""
    team = state.team
    if team.vacant or not (team.hand_overs or len(team.names) > 1):
        return []
    signed = [each.by for each in team.cosignatures if not each.stale]
    return [f"Integrator: {state.integrator}", *[f"co-signed by {', '.join(signed)}"] * bool(signed)]


def caveats(state: DiveState) -> list[str]:
    kinds = (_of_hardening, _of_panel, _of_freeze, _of_rules, _of_packets, check_caveats, _of_review, shared_roles)
    superseded = [f"superseded by {dive}" for dive in state.shelving.superseded_by]
    return superseded + list(dict.fromkeys(caveat for kind in kinds for caveat in kind(state)))


def round_figures(state: DiveState) -> list[tuple[str, ...]]:
    """For each round: its number, filed, distinct findings, new, ready, verdict, tokens, searches and cost."""
    closed = {each.round: each for each in state.hardening.closed} if state.hardening else {}
    lines: list[tuple[str, ...]] = []
    for number in sorted({*closed, *(call.round for call in state.calls if call.round)}):
        calls, outcome = [call for call in state.calls if call.round == number], ("…",) * 5
        if done := closed.get(number):
            verdict = "converged" if done.converged else "go on"
            outcome = (
                str(done.filed),
                str(done.findings),
                f"{done.new_share:.0%}",
                f"{done.ready} of {done.filed}",
                verdict,
            )
        cost = "unknown" if total_cost(calls) is None else spending(calls)
        lines.append((str(number), *outcome, f"{tokens(calls):,}", str(sum(call.searches for call in calls)), cost))
    return lines


def of_rulings(state: DiveState) -> list[str]:
    return [f"{waiting} not yet applied"] if (waiting := waiting_calls(state)) else []


def waiting_calls(state: DiveState) -> str:
    """Such as "1 ruling and 2 answers"."""
    kinds = Counter("answer" if each.follows else "ruling" for each in waiting_rulings(state))
    return " and ".join(counted(number, kind) for kind, number in sorted(kinds.items(), reverse=True))


def _progress(hardening: Hardening) -> list[str]:
    shown = [f"{len(hardening.closed)} of at most {counted(hardening.limit, 'round')}"]
    return shown + ([f"stopped because {STOPS[hardening.stopped]}"] if hardening.stopped else [])


def _of_hardening(state: DiveState) -> list[str]:
    if not (hardening := state.hardening):
        return []
    charter, last = hardening.charter, hardening.of_round(len(hardening.closed))
    tasks = len(open_tasks(state))
    found = {
        f"{counted(tasks, 'task')} for you": bool(tasks),
        TRIAL_WARNING: on_trial(state),
        "no judge": not charter.judge,
        "the judge is of a reviewer's family": bool(
            charter.judge
            and charter.judge not in charter.reviewers
            and charter.judge.family in {seat.family for seat in charter.reviewers}
        ),
        "the last revision is unreviewed": hardening.finished
        and any(version.text != version.before for version in last),
    }
    of_rounds = [caveat for each in hardening.closed for caveat in each.caveats]
    return [*of_rulings(state), *(caveat for caveat, applies in found.items() if applies), *of_rounds]


def on_trial(state: DiveState) -> bool:
    """Whether a trial-size model sits on it."""
    charter = state.hardening and state.hardening.charter
    return any(seat.trial for seat in ((charter.author, *charter.reviewers) if charter else state.panel.values()))


def _of_panel(state: DiveState) -> list[str]:
    found = [TRIAL_WARNING] if on_trial(state) else []
    found += [_failed(seat, state.failure_statuses[seat]) for seat in state.failures]
    found += [_failed(f"clerk {clerk.seat}", clerk.status)] if (clerk := state.clerk_failure) else []
    # Once there is a map, only the seats that filed stand behind it.
    speaking = [sealed.author for sealed in state.packets.values()] if state.draft else list(state.panel.values())
    if len(speaking) == 1:
        found.append("one seat, so no comparison")
    elif speaking and len(labs := families(speaking)) < 2:
        found.append(f"one known family ({labs[0]})" if labs else "families unknown")
    author = state.review and state.review.author_family
    if author and speaking and not set(families(speaking)) - {author}:
        found.append(f"written by {author}, and no other family reviewed it")
    swapped = {call.seat: call.answered for call in state.calls if call.substituted}
    found += [f"{seat} was answered by {clip(model or '', 40)}" for seat, model in swapped.items()]
    if total_cost(state.calls) is None:
        found.append("price unknown")
    return found


def _failed(who: str, status: int | None) -> str:
    return f"{who} failed: {status}" if status else f"{who} failed"


def _of_freeze(state: DiveState) -> list[str]:
    if not (freeze := state.freeze):
        return []
    return ["no evidence but the brief"] * freeze.empty + freeze.gaps() + freeze.pictured()


def _of_rules(state: DiveState) -> list[str]:
    if not (state.review and (unused := state.review.unused)):
        return []
    named = ", ".join(clip(name, 60) for name in unused[:3]) + f" and {len(unused) - 3:,} more" * (len(unused) > 3)
    return [f"the change edits {named}: not used for this review"]


def _of_packets(state: DiveState) -> list[str]:
    packets, may_find_nothing = state.packets.items(), bool(state.round or state.review)
    flawed = {
        "evidence cut": [seat for seat, sealed in packets if _was_cut(sealed.reading)],
        "saw no pictures": [
            seat for seat, sealed in packets if sealed.reading.unseen_pictures and not sealed.reading.pictures
        ],
        "could not search": [seat for seat, sealed in packets if state.search and not sealed.reading.could_search],
        "tainted": [seat for seat, sealed in packets if not (sealed.blind or sealed.second_of)],
        "second packet, no voice": [seat for seat, sealed in packets if sealed.second_of],
        "no citation found": [
            seat for seat, sealed in packets if not sealed.grounded and (sealed.checked or not may_find_nothing)
        ],
    }
    return [f"{flaw}: {_named(seats)}" for flaw, seats in flawed.items() if seats]


def _was_cut(reading: Reading) -> bool:
    return bool(reading.cut or (reading.pictures and reading.unseen_pictures))


def _named(seats: list[str]) -> str:
    return ", ".join(sorted(seats)) if len(seats) <= 3 else counted(len(seats), "seat")


def _of_review(state: DiveState) -> list[str]:
    found = [f"{counted(len(waiting), 'conflict')} for {state.integrator}"] if (waiting := state.conflicts) else []
    if state.draft and state.gate != "signed" and not state.round:
        # In a review, "gate" is what --fail-on decides.
        unsigned = "no person has signed it" if state.review else "unreviewed: gate not signed"
        found.append(unsigned if state.gate == "unsigned" else "gate signature stale")
    if objectors := dict.fromkeys(each.by for each in state.team.objections):
        found.append(f"objection from {', '.join(objectors)}")
    if stale := [each.by for each in state.team.cosignatures if each.stale]:
        found.append(f"co-signature stale: {', '.join(stale)}")
    if state.draft and state.tenets is None and (state.brief.evidence.doctrine or state.brief.evidence.audits):
        found.append("doctrine not overlaid")
    if state.draft and state.follows and not state.compared:
        found.append("not compared with the earlier dive")
    if state.plan_stale:
        found.append("plan stale")
    return found
