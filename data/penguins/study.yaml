# Can a penguin's sex be told from its measurements?
source: penguins.csv
target: Sex
# Field bookkeeping, not facts about the bird.
ignore: [studyName, Sample Number, Individual ID, Comments]
