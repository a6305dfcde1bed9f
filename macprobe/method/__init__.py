"""The stages of a dive: brief, freeze, tier1, gate, stress, tier2, plan and retro."""
