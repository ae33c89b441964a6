"""Speed as ratios to baselines that are measured in the same run. See docs/performance.md."""
