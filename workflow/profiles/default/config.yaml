# Redo what a killed job left, and try a failed job again with more memory and time.
rerun-incomplete: true
retries: 2
show-failed-logs: true
