"""A new blind dive that is linked to an old one."""
