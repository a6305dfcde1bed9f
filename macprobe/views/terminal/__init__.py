"""Rich renderables that both front ends show. Outside text only ever enters them as `Text`, never as markup."""
