# Can a penguin's sex be told from its measurements?
source: penguins.csv
target: Sex
# The same code comes back in later seasons, so each one stays on one side of the split.
group: Individual ID
# Field bookkeeping, not facts about the bird.
ignore: [studyName, Sample Number, Comments]
