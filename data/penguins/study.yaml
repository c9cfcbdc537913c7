# Can a penguin's sex be told from its measurements?
source: penguins.csv
target: Sex
# The same code comes back in later seasons, so each one stays on one side of the split.
group: Individual ID
# Field bookkeeping, and columns that hold one value.
ignore: [studyName, Sample Number, Comments, Region, Stage]
waivers:
  - {check: schema, column: Sex, reason: Eleven birds have no recorded sex}
