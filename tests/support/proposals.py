"""Design documents in the usual shapes, and a seat's help with a brief. Each conclusion holds the word "zebra"."""

from tests.support.provider import Call

MADR = """\
---
status: accepted
---
# Use change data capture for orders

## Context and Problem Statement

MySQL is out of room. How should orders move off it?

We decided on the zebra plan last week.

## Non-Goals

* An ORM rewrite
* Hosting costs

## Considered Options

* **Stream the binlog** (chosen)
* Dual-write from the application - rejected, too zebra
* ~~Copy overnight~~ ❌

## Decision Outcome

Chosen option: "Stream the binlog", because only the binlog sees every write, whatever the zebra job does at night.

### Background

The zebra team agreed.
"""

NYGARD = """\
# 7. Keep sessions in Redis

Date: 2024-03-01

## Status

Accepted

## Context

Sessions are lost on each deploy.

## Decision

We will keep sessions in Redis, zebra.

## Consequences

One more zebra to run.
"""

RUST = """\
- Feature Name: `let_chains`
- Start Date: 2024-03-01

# Summary
[summary]: #summary

This RFC proposes to allow several `let` patterns in one `if`. It is zebra.

# Motivation
[motivation]: #motivation

Nested matches drift to the right.

```rust
# fn main() {}
```

# Guide-level explanation

Write zebra.

# Rationale and alternatives

- Use a macro. It is zebra.
- Do nothing, but that is zebra.

# Unresolved questions

Is zebra enough?
"""

PEP = """\
PEP: 9999
Title: Add a frozen dict
Status: Rejected

Abstract
========

This PEP proposes a zebra.

Motivation
==========

A dict cannot be a key.

Caches
~~~~~~

So caches use tuples.

Rationale
=========

Zebra.

Rejected Ideas
==============

Freeze in place
---------------

Too zebra.

Use ``MappingProxyType``
------------------------

Also zebra.
"""

DESIGN_DOC = """\
Order storage
Author: Kim
Context and scope
The orders table is full.
Goals
Room for five years
Non-goals
Reporting
Moving the users table
Design
We propose to shard by customer. It is zebra.
Alternatives considered
Option A: Buy a larger machine (rejected: zebra)
Option B: Archive old orders. Too zebra.
"""

DRAFT = Call(
    "submit_draft",
    {
        "question": "Where should orders live?",
        "options": ["Dual-write from the application", "Change data capture"],
        "cruxes": ["Every write goes through OrderRepo and is logged."],
        "anti_brief": ["Not an ORM rewrite"],
        "paths": ["./app/orders", "jobs/settle.py", "app/invented.py", ".env", "notes/plan.md", "../shop/README.md"],
    },
    usage=(1000, 100),
)
CHECK = Call(
    "submit_check",
    {
        "unclear": [
            {
                "id": "x1",
                "fault": "two_statements",
                "readings": ["OrderRepo is the only writer.", "Writes are logged."],
                "rewording": ["Every write goes through OrderRepo.", "Every write is logged."],
            },
            {"id": "x9", "fault": "two_readings", "readings": ["One", "Two"], "rewording": ["No such crux."]},
        ]
    },
    usage=(500, 100),
)
PRICED = "input_price = 10\noutput_price = 100"
