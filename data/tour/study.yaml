# Will a loan default? The table is made up, with faults on purpose: docs/tour.md mends them one by one.
source: loans.csv
target: defaulted
run_by_default: false
