"""Freshet against exact solutions and measurements. `ci/validate` reports, and pytest asserts, the same figures."""
