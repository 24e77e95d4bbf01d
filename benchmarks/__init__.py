"""Run one as `python -m benchmarks.NAME`. docs/performance.md has the methods and the figures."""
