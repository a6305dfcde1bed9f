"""A scripted author and judge."""

import re

from tests.support.provider import Call


def author(decline=(), leave=()):
    """Adds a line for each finding. One that holds a phrase given here is declined, or left as a task."""

    def revise(request):
        text = re.search(r"<document>\n(.*)</document>", request.text, re.DOTALL)[1]
        findings = dict(re.findall(r'<finding id="(f\d+)"[^>]*>\n(.*)', request.text))
        declined = [key for key, words in findings.items() if any(phrase in words for phrase in decline)]
        left = [key for key, words in findings.items() if any(phrase in words for phrase in leave)]
        applied = [key for key in findings if key not in (*declined, *left)]
        settled = request.text.partition("# Settled by the editor")[2].partition("# Findings")[0]
        lines = [line for line in text.splitlines() if line and text.count(line) == 1 and line not in settled]
        changes = [
            {"old": line, "new": f"{line}\nMended {key} at {len(text)}.", "findings": [key]}
            for key, line in zip(applied, lines, strict=False)
        ]
        if changes:
            changes[0]["findings"] += applied[len(changes) :]
        answers = [
            {"finding": key, "action": "declined" if key in declined else "applied", "reason": "So."}
            for key in findings
            if key not in left
        ]
        answers += [{"finding": key, "action": "task", "needs": f"Supply what {key} lacks."} for key in left]
        return Call("submit_revision", {"changes": changes, "answers": answers})

    return revise


def judge(converged, **more):
    return Call("submit_convergence", {"converged": converged, "reasoning": "By the findings."} | more)


def by_tool(**replies):
    """One seat in several roles."""

    def answer(request):
        reply = replies[next(tool for tool in request.tools if tool in replies)]
        return reply(request) if callable(reply) else reply

    return answer
