"""Hardening a document: rounds of blind review, an author who answers every finding, and a judge who says when."""
